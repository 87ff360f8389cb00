// One snippet in a dialog. A tab is filled when it is first chosen, so only Preview ever runs the code.

import { confirmAndDelete } from "pls/deleting";
import { $, $$, address, attempt, onLink, remember, toast } from "pls/dom";
import { frame } from "pls/frame";
import { call } from "pls/session";

const dialog = $("#detail");
let id = "";
let latest = 0;

async function open(wanted, tab) {
  const turn = ++latest;
  const html = await call("detail", { id: wanted });
  if (turn !== latest) return;
  id = wanted;
  dialog.innerHTML = html;
  if (!dialog.open) dialog.showModal();
  const tabs = $$("[role=tab]", dialog);
  await choose(tabs.find((each) => each.dataset.tab === tab) ?? tabs[0]);
}

async function choose(chosen) {
  for (const tab of $$("[role=tab]", dialog)) {
    Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
    $(`#panel-${tab.dataset.tab}`).hidden = tab !== chosen;
  }
  chosen.focus();
  remember({ id, tab: chosen.dataset.tab });
  const panel = $(`#panel-${chosen.dataset.tab}`);
  if (!panel.children.length) await attempt(panel, () => fill(chosen.dataset.tab));
}

async function fill(tab) {
  const panel = $(`#panel-${tab}`);
  if (tab === "preview") return frame(panel, id);
  panel.innerHTML = await call(tab, { id });
  for (const input of $$("[data-path]", panel)) input.value = new URL(input.dataset.path, location.href);
}

const actions = {
  close: () => dialog.close(),

  async rerun() {
    const mine = id;
    await call("rerun", { id });
    if (id === mine) await open(id, address().tab);
  },

  async delete() {
    if (await confirmAndDelete([{ id, name: $("#detail-name").textContent }])) dialog.close();
  },

  async describe(form) {
    const mine = id;
    await call("describe", { id, ...Object.fromEntries(new FormData(form)) });
    if (id === mine) await open(id, address().tab);
    toast("Saved.");
  },

  async share(form) {
    await call("share", { id, hours: Number(form.elements.hours.value) });
    await fill("shares");
  },

  async revoke(button) {
    await call("revoke", { share_id: button.value });
    await fill("shares");
  },

  async copy(button) {
    const source = $("input, code", button.parentNode);
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(source.value ?? source.textContent);
      return toast("Copied.");
    }
    // Plain HTTP has no clipboard.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    toast("Selected. Copy it with the keyboard.");
  },
};

dialog.addEventListener("click", ({ target }) => {
  if (!target.closest(".menu summary")) $(".menu", dialog)?.removeAttribute("open");
  if (target.closest("a[download]")) toast("The download starts when the file is ready.");
  else if (target.matches("[role=tab]")) choose(target);
  else if (target.matches("button[data-do]")) attempt(target, () => actions[target.dataset.do](target));
});
// Only the backdrop is the dialog itself. Not on click: selecting text can end there.
dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(event.submitter, () => actions[event.target.dataset.do](event.target));
});
dialog.addEventListener("keydown", ({ target, key }) => {
  const next = { ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling }[key];
  if (next && target.matches("[role=tab]")) choose(next);
});
dialog.addEventListener("toggle", showDifference, { capture: true });
dialog.addEventListener("close", () => {
  if (dialog.open) return; // The event comes late, and another snippet has been opened since.
  id = "";
  dialog.replaceChildren(); // An unseen frame would keep its kernel from being stopped.
  remember({ id: "", tab: "" });
});

function showDifference({ target }) {
  if (!target.dataset.old || !target.open || $("div", target).children.length) return;
  attempt(target, async () => ($("div", target).innerHTML = await call("difference", { ...target.dataset })));
}

/** Open snippets from links and from the address, on `usual` unless they name a tab. */
export function showDetails(usual) {
  onLink("a[data-detail]", ({ dataset }) => attempt(null, () => open(dataset.detail, dataset.tab ?? usual)));
  const { id, tab = usual } = address();
  if (id) attempt(null, () => open(id, tab));
}
