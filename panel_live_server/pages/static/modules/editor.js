// Ace, as Panel bundles it, in the page's colours.

export function makeEditor(element, code) {
  const editor = ace.edit(element, {
    value: code,
    mode: "ace/mode/python",
    fontSize: 13,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    enableKeyboardAccessibility: true, // Escape leaves the editor, where Tab indents.
    textInputAriaLabel: "Code",
  });

  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => editor.setTheme(`ace/theme/${dark.matches ? "github_dark" : "github_light_default"}`);
  dark.onchange();
  return editor;
}

/** Point at the line of a problem, or at none. */
export function mark({ session, renderer }, problem) {
  for (const { id, clazz } of Object.values(session.getMarkers())) if (clazz === "failed") session.removeMarker(id);
  session.clearAnnotations();
  if (!problem?.line) return;
  const row = problem.line - 1;
  session.setAnnotations([{ row, type: "error", text: problem.message.trim().split("\n").at(-1) }]);
  session.addMarker(new ace.Range(row, 0, row, 1), "failed", "fullLine");
  renderer.scrollToLine(row, true);
}
