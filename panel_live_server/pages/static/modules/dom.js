// Small ways to work on the document. Any HTML here was written, and escaped, by the page's templates.

const TOAST_MS = 5000;
let toastTimer;

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function toast(text) {
  const element = $("#toast");
  element.textContent = text;
  element.togglePopover(false); // Showing it anew puts it above a dialog that has opened since.
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), TOAST_MS);
}

/** Do something for the viewer: `control` shows that it is under way and ignores more clicks; a failure is told. */
export async function attempt(control, work) {
  if (control?.ariaBusy) return;
  if (control) control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    toast(error.message);
  } finally {
    if (control) control.ariaBusy = null;
  }
}

/** Follow plain clicks on links in place. With a modifier key, a link stays a link. */
export function onLink(selector, follow) {
  addEventListener("click", (event) => {
    const link = event.target.closest(selector);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    follow(link);
  });
}

export const address = () => Object.fromEntries(new URLSearchParams(location.search));

/** Keep state in the address, so that a reload or a copied link comes back to it. */
export function remember(changes) {
  const query = new URLSearchParams(Object.entries({ ...address(), ...changes }).filter(([, value]) => value));
  history.replaceState(history.state, "", `${location.pathname}?${query}`.replace(/\?$/, ""));
}

/** Make `element` hold `html`, but keep the nodes that are in both: focus, ticks and loaded pictures stay. */
export function update(element, html) {
  morph(element, Object.assign(document.createElement("template"), { innerHTML: html }).content);
}

function morph(element, fresh) {
  const keyed = fresh.firstElementChild?.dataset.key !== undefined;
  const before = [...element.childNodes];
  const byKey = new Map(before.map((node) => [node.dataset?.key, node]));
  const wanted = [...(keyed ? fresh.children : fresh.childNodes)].map((node, index) => {
    const kept = keyed ? byKey.get(node.dataset.key) : before[index];
    if (kept?.nodeName !== node.nodeName) return node;
    if (!kept.isEqualNode(node)) adopt(kept, node);
    return kept;
  });
  for (const node of before) if (!wanted.includes(node)) node.remove();
  wanted.forEach((node, index) => {
    if (element.childNodes[index] !== node) element.insertBefore(node, element.childNodes[index] ?? null);
  });
}

function adopt(kept, node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return void (kept.data = node.data);
  for (const name of kept.getAttributeNames()) if (!node.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of node.attributes) if (kept.getAttribute(name) !== value) kept.setAttribute(name, value);
  morph(kept, node);
}
