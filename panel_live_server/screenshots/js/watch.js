// Knows what the page is still doing. Loaded before any library, so that it sees all of their work.

const LONGEST_TIMER_MS = 1000; // A longer one is a schedule, not unfinished drawing.
const LONGEST_CHAIN = 5; // Timers that keep setting timers are an animation or a poll.
const FONT_PATIENCE_MS = 1000;
const RESTLESS_PATIENCE_MS = 300;
const STALLED_MS = 2500;
const STALLED_FRAMES = 60;
const UNDRAWN_POLL_MS = 4; // Frames are not paced here, and would take the processor that the kernel needs.

const nativeSetTimeout = window.setTimeout.bind(window);
const nativeClearTimeout = window.clearTimeout.bind(window);
const nativeFrame = window.requestAnimationFrame.bind(window);
const frame = () => new Promise(nativeFrame);

const timers = new Set();
let depth = 0;
let changes = 0;
let settledAt = -1;
let stalledAt = -1;
let forgotten = 0;
let restless = false; // It has outlasted our patience once, and would again at every step.
let fontsLoadedAt = 0;
pls.touch = () => void changes++;

window.setTimeout = (callback, delay = 0, ...args) => {
  if (typeof callback !== "function") return nativeSetTimeout(callback, delay, ...args);
  // Tabulator holds back its redraw until a person has stopped scrolling, and here nobody is.
  if (delay === 200 && String(callback).includes("_is_scrolling")) delay = 0;
  const level = depth + 1;
  const id = nativeSetTimeout(() => {
    if (timers.delete(id)) changes++;
    depth = level;
    try {
      callback(...args);
    } finally {
      // What the callback awaits belongs to the same chain, and runs before this message arrives.
      chainEnd.port2.postMessage(0);
    }
  }, delay);
  // `checkIdle` polls for Panel's loading overlay, which is hidden here.
  if (delay <= LONGEST_TIMER_MS && level <= LONGEST_CHAIN && callback.name !== "checkIdle") timers.add(id);
  return id;
};
window.clearTimeout = window.clearInterval = (id) => {
  timers.delete(id);
  nativeClearTimeout(id);
};
const chainEnd = new MessageChannel();
chainEnd.port1.onmessage = () => (depth = 0);

const observer = new MutationObserver(pls.touch);
const observe = (root) =>
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  observe(root);
  return root;
};
observe(document);

// Images that are decoded off the page, as for a canvas, make no request and no mutation.
const decoding = new Set();
const imageSource = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
Object.defineProperty(HTMLImageElement.prototype, "src", {
  ...imageSource,
  set(url) {
    imageSource.set.call(this, url);
    decoding.add(this);
  },
});

pls.elements = function* (root = document) {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* pls.elements(element.shadowRoot);
  }
};

pls.views = () => {
  const found = new Set();
  const visit = (view) => {
    if (!view || found.has(view)) return;
    found.add(view);
    for (const child of view.children_views?.() ?? view.children()) visit(child);
    for (const child of view.child_views ?? []) visit(child);
  };
  Bokeh.index.roots.forEach(visit);
  return [...found];
};

pls.isVisible = (element) =>
  element instanceof Element && element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;

// Libraries that go on drawing after their Bokeh view has called itself finished.
const STILL_DRAWING = {
  ECharts: (view) => view._chart && !view._chart.getZr().animation.isFinished(),
  PlotlyPlot: (view) => !view.container?._fullLayout || view.container._transitioning,
  VegaPlot: (view) => view.model.data && (!view.vega_view || view.vega_view._running),
  DeckGLPlot: (view) => {
    const deck = view.deckGL;
    return !deck?.isInitialized || deck.needsRedraw({ clearRedrawFlags: false });
  },
  HTML: (view) => view.container?.querySelector("pls-frame > iframe:not([height])"),
  Perspective: (view) => !view._loaded || !view.perspective_element.children.length,
  DataTabulator: (view) => !view.tabulator?.initialized || view._building,
};

function drawn() {
  const [doc] = Bokeh.documents;
  if (document.readyState === "loading" || !doc?.is_idle) return false;
  if (document.fonts.status === "loaded") fontsLoadedAt = performance.now();
  else if (performance.now() - fontsLoadedAt < FONT_PATIENCE_MS) return false;
  for (const image of decoding) if (image.complete || image.loading === "lazy") decoding.delete(image), changes++;
  if (decoding.size) return false;
  const unfinished = (view) => STILL_DRAWING[view.model.type.split(".").pop()]?.(view) && pls.isVisible(view.el);
  return Bokeh.index.roots.every((view) => view.has_finished()) && !pls.views().some(unfinished);
}

// A transition is shown as it will end.
function finishAnimations() {
  const roots = [document, ...[...pls.elements()].flatMap((element) => element.shadowRoot ?? [])];
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    const { endTime } = animation.effect.getComputedTiming();
    if (animation.playState === "running" && endTime < Infinity) animation.finish(), changes++;
  }
}

async function holdStill(patience) {
  fontsLoadedAt = performance.now();
  let [seen, stillFrames, lastChange, firstDrawn] = [changes, 0, performance.now(), Infinity];
  for (;;) {
    await frame();
    const now = performance.now();
    const ready = drawn();
    if (ready) firstDrawn = Math.min(firstDrawn, now), finishAnimations();
    if (seen === changes) stillFrames++;
    else [seen, stillFrames, lastChange] = [changes, 0, now];
    if (ready && !timers.size && stillFrames >= 2) return true;
    if (now - firstDrawn > patience && (ready || now - firstDrawn > patience + STALLED_MS)) return (restless = true);
    if (stillFrames > STALLED_FRAMES && now - lastChange > STALLED_MS) return false;
    if (!ready || timers.size) await new Promise((resolve) => nativeSetTimeout(resolve, UNDRAWN_POLL_MS));
  }
}

// Ends what the last page left running.
pls.forget = () => {
  const latest = nativeSetTimeout(() => {});
  while (forgotten < latest) clearTimeout(++forgotten);
  link.socket?.close();
  link.socket = null;
  link.echoes.clear();
  decoding.clear();
  restless = false;
  changes++;
};

// Resolves when the page is drawn and still, and the kernel has read all that the page sent.
pls.settle = async (patience, components) => {
  pls.known = components;
  await echo();
  if (settledAt !== changes || (timers.size && stalledAt !== changes)) {
    const traffic = link.traffic;
    const finished = await holdStill(restless ? Math.min(patience, RESTLESS_PATIENCE_MS) : patience);
    [settledAt, stalledAt] = [changes, finished ? -1 : changes];
    if (traffic !== link.traffic) await echo();
  }
  return { traffic: link.traffic, stalled: stalledAt === settledAt };
};
