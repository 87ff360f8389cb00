// The editor's page. Its text is kept in the tab's storage until it is saved, so no reload or lost socket takes it.

import { $, $$, attempt, remember } from "pls/dom";
import { makeEditor, mark } from "pls/editor";
import { frame } from "pls/frame";
import { call } from "pls/session";

const form = $("#form");
const fields = form.elements;
/** What the text would be without unsaved changes. Its `id`, if any, is the snippet that the next save follows. */
let base = JSON.parse($("#start").textContent);
let framed = "";
let previews = 0;

const editor = makeEditor($("#editor"), base.code);

function read() {
  const { name, description, method } = Object.fromEntries(new FormData(form));
  return { code: editor.getValue(), name, description, method };
}

function write(text) {
  for (const name of ["name", "description", "method"]) fields[name].value = text[name];
  editor.setValue(text.code, -1); // Undo can take this back.
}

function storage(use) {
  try {
    return use(sessionStorage, `pls-add:${location.pathname}:${base.id}`);
  } catch {
    return null; // It is full or forbidden. Editing goes on without.
  }
}

function keep() {
  const text = read();
  const changed = Object.keys(text).some((name) => text[name] !== base[name]);
  storage((store, key) => (changed ? store.setItem(key, JSON.stringify(text)) : store.removeItem(key)));
  if (changed) $("#saved").hidden = true;
}

function showBase() {
  $("#version").hidden = !base.id;
  $("#version span").textContent = `As a new version of “${base.name || "Untitled"}”`;
}

function showProblem(problem) {
  mark(editor, problem);
  $("#problem").hidden = !problem;
  $("#frame").classList.toggle("stale", Boolean(problem));
  if (!problem) return;
  $("#saved").hidden = true;
  $("#problem strong").textContent = `${problem.line ? `Line ${problem.line} ` : ""}[${problem.layer}]`;
  $("#problem pre").textContent = problem.message;
  $("#problem").scrollIntoView({ block: "nearest" });
}

/** Send the text as it is now, and show what became of it. Gives the run's id, unless it failed. */
async function send(action, { code, method }, labels) {
  const program = { code, method, parent: fields.version.checked ? base.id : "" };
  const { id, problem } = await call(action, { program, ...labels });
  if (id || problem) showProblem(problem);
  if (id && id !== framed) attempt(null, () => frame($("#frame"), (framed = id)));
  return id;
}

/** Unlike Save, this can be pressed while it is busy: the new run takes the old one's place. */
async function preview() {
  const turn = ++previews;
  $("#preview").ariaBusy = "true";
  await attempt(null, () => send("preview", read()));
  if (turn === previews) $("#preview").ariaBusy = null;
}

function save() {
  return attempt($("#save"), async () => {
    const text = read();
    const id = await send("save", text, { name: text.name, description: text.description });
    if (!id) return;
    storage((store, key) => store.removeItem(key));
    base = { ...text, id };
    remember({ id });
    showBase();
    keep(); // Whatever was typed while it ran.
    for (const link of $$("#saved a")) link.href = `${link.dataset.route}?${new URLSearchParams({ id })}`;
    $("#restored").hidden = true;
    $("#saved").hidden = false;
    $("#saved").scrollIntoView({ block: "nearest" });
  });
}

function shortcut(event) {
  const command = event.ctrlKey || event.metaKey;
  const action = { Enter: (command || event.shiftKey) && preview, s: command && save }[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

const unsaved = storage((store, key) => JSON.parse(store.getItem(key)));
if (unsaved) write(unsaved);
$("#restored").hidden = !unsaved;
$("#restored button").addEventListener("click", () => {
  write(base);
  keep();
  $("#restored").hidden = true;
});

editor.on("change", () => {
  mark(editor, null);
  keep();
});
addEventListener("keydown", shortcut, { capture: true }); // Before Ace sees it.
form.addEventListener("input", keep);
form.addEventListener("submit", (event) => event.preventDefault());
Object.assign($("#preview"), { onclick: preview, disabled: false });
Object.assign($("#save"), { onclick: save, disabled: false });
showBase();
