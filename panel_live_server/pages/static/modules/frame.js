// A snippet's live page in a frame.

import { attempt } from "pls/dom";
import { call } from "pls/session";

const YOUNG_KEY_MS = 60000;
const shown = new WeakMap();

export async function frame(container, id) {
  const state = { id, since: performance.now() };
  shown.set(container, state);
  const src = await call("frame", { id });
  if (shown.get(container) !== state) return;
  container.replaceChildren(Object.assign(document.createElement("iframe"), { src, title: "Live preview" }));
}

// A page that reconnects may have outlived its key. With a young one it is left to itself, since it
// counts its own attempts and gives up on a snippet that keeps crashing.
addEventListener("message", ({ source, data }) => {
  if (data?.pls !== "reloading") return;
  const container = [...document.querySelectorAll("iframe")].find((each) => each.contentWindow === source)?.parentNode;
  const state = shown.get(container);
  if (state && performance.now() - state.since > YOUNG_KEY_MS) attempt(null, () => frame(container, state.id));
});
