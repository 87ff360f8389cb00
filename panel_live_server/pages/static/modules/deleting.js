import { $, toast } from "pls/dom";
import { refresh } from "pls/listing";
import { call } from "pls/session";

const dialog = $("#confirm");

/** Delete snippets, given as `{id, name}`, once the viewer has seen their names. Tells whether they agreed. */
export async function confirmAndDelete(snippets) {
  const count = `${snippets.length} snippet${snippets.length === 1 ? "" : "s"}`;
  $("h2", dialog).textContent = `Delete ${count}?`;
  const items = snippets.map(({ name }) => Object.assign(document.createElement("li"), { textContent: name }));
  $("ul", dialog).replaceChildren(...items);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  $("ul", dialog).replaceChildren();
  if (!dialog.returnValue) return false;
  await call("delete", { ids: snippets.map(({ id }) => id) }).finally(refresh);
  toast(`Deleted ${count}.`);
  return true;
}
