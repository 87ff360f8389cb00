// Ticking and deleting rows, and the list of kernels.

import { confirmAndDelete } from "pls/deleting";
import { showDetails } from "pls/detail";
import { $, $$, attempt, update } from "pls/dom";
import "pls/listing";
import { call, pause, visible } from "pls/session";

const KERNELS_EVERY_MS = 3000;

const button = $("#delete");
const kernels = $("#kernels");
const boxes = () => $$("tbody input");
const ticked = () => boxes().filter((box) => box.checked);

function showSelection({ target } = {}) {
  const all = $("#all") ?? {};
  if (target === all) for (const box of boxes()) box.checked = all.checked;
  const count = ticked().length;
  all.checked = count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  button.disabled = !count;
  button.textContent = count ? `Delete ${count} selected` : "Delete selected";
}

async function showKernels() {
  update(kernels, await call("kernels"));
}

async function watchKernels() {
  for (;;) {
    await pause(KERNELS_EVERY_MS);
    await visible();
    await attempt(null, showKernels);
  }
}

$("#listing").addEventListener("change", showSelection);
button.addEventListener("click", () => {
  const snippets = ticked().map((box) => ({ id: box.value, name: $("a", box.closest("tr")).textContent }));
  attempt(button, () => confirmAndDelete(snippets));
});
kernels.addEventListener("click", ({ target }) => {
  if (target.matches("button")) attempt(target, () => call("stop", { id: target.value }).finally(showKernels));
});

showDetails("details");
showSelection();
watchKernels();
