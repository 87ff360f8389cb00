// The Panel component draws nothing. It hands its model to `modules/session.js`, which has been waiting for it.

export function render({ model }) {
  dispatchEvent(new CustomEvent("pls-connected", { detail: { model } }));
}
