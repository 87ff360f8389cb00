// Runs first in an exported page. `config` has the document, the files that it names, and perhaps a note.

document.addEventListener("DOMContentLoaded", () => {
  let json = config.document;
  for (const [url, { type, data }] of Object.entries(config.files)) {
    const blob = new Blob([Uint8Array.from(atob(data), (char) => char.charCodeAt(0))], { type });
    json = json.replaceAll(`"${url}"`, `"${URL.createObjectURL(blob)}"`);
  }
  // BokehJS reads this element a moment later, and unescapes its text as HTML.
  const holder = [...document.querySelectorAll('script[type="application/json"]')].findLast((each) => each.text.trim() === "{}");
  holder.text = `{"exported": ${json}}`.replaceAll("&", "&amp;");

  if (!config.note) return;
  const note = Object.assign(document.createElement("div"), { role: "note", textContent: config.note, title: "Dismiss" });
  note.style.cssText =
    "position: fixed; right: 12px; bottom: 12px; z-index: 100000; padding: 8px 14px; border-radius: 6px;" +
    "background: #323232; color: white; font: 13px system-ui, sans-serif; cursor: pointer";
  note.onclick = () => note.remove();
  document.body.append(note);
});
