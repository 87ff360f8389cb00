// Runs first in every live page. `config` has the socket's address and the names of our query arguments.

const QUICK_LOSS_MS = 10000;
const MAX_QUICK_LOSSES = 3;
const STOPPED = 4000;
const MAX_RETRY_MS = 5000;

// A sandboxed page throws on touching storage, which many components do in passing.
for (const name of origin === "null" ? ["localStorage", "sessionStorage"] : []) {
  const items = new Map();
  const value = {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, item) => void items.set(key, String(item)),
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
  };
  Object.defineProperty(window, name, { value, configurable: true });
}

// For whoever frames the page: that it arrived, how tall its content is, and when it needs a new key.
const tell = (pls, more) => parent !== window && parent.postMessage({ pls, ...more }, "*");
tell("page");

function reportHeight() {
  const roots = [...document.querySelectorAll("body > [data-root-id]")].flatMap((root) => [...root.children]);
  const observer = new ResizeObserver(() => {
    const bottom = Math.max(0, ...roots.map((root) => root.getBoundingClientRect().bottom + scrollY));
    // A template, or a layout that stretches, takes whatever height it is given.
    tell("drawn", { height: bottom && Math.abs(bottom - innerHeight) > 1 ? Math.ceil(bottom) : null });
  });
  for (const element of [document.body, ...roots]) observer.observe(element);
}

function whenDrawn(socket, callback) {
  const doc = Bokeh.documents[0];
  if (doc?.is_idle && Bokeh.index.roots.length) callback();
  else if (socket.readyState < WebSocket.CLOSING) setTimeout(whenDrawn, 50, socket, callback);
}

window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    const isBokeh = protocols?.[0] === "bokeh";
    super(isBokeh ? new URL(config.socket, document.baseURI).href.replace(/^http/, "ws") : url, protocols);
    if (!isBokeh) return;
    keepUrlPrivate();
    if (parent !== window) whenDrawn(this, reportHeight);
    if (!config.reconnect) return; // A screenshot, which reports errors in its text.
    this.addEventListener("close", reconnect);
    this.addEventListener("message", listenForErrors);
  }
};

// Panel's own view of Location would send the whole URL, key and all, to the snippet and its other viewers.
function keepUrlPrivate() {
  const Location = Bokeh.Models["panel.models.location.Location"];
  const pairs = (search) => search.replace(/^\?/, "").split("&").filter(Boolean);
  const isOurs = (pair) => config.own.includes([...new URLSearchParams(pair).keys()][0]);
  const ours = pairs(location.search).filter(isOurs);

  Location.prototype.default_view = class extends Object.getPrototypeOf(Location.prototype.default_view) {
    initialize() {
      super.initialize();
      const { hostname, port, protocol, pathname, origin } = new URL(location.href);
      const hash = location.hash || this.model.hash;
      this.model.setv({ hostname, port, protocol, pathname, hash, href: origin + pathname + this.model.search + hash });
      this.follow();
      addEventListener("hashchange", () => (this.model.hash = location.hash));
      this._has_finished = true;
      this.notify_finished();
    }

    connect_signals() {
      super.connect_signals();
      const { pathname, search, hash, reload } = this.model.properties;
      this.on_change([pathname, search, hash, reload], () => this.follow(this.model.reload));
    }

    follow(reload) {
      const url = new URL(location.href);
      url.search = [...ours, ...pairs(this.model.search).filter((pair) => !isOurs(pair))].join("&");
      url.hash = this.model.hash;
      if (reload && this.model.pathname !== url.pathname) {
        location.href = Object.assign(url, { pathname: this.model.pathname, search: this.model.search }).href;
        return;
      }
      history.replaceState(history.state, "", url);
      if (reload) {
        this.model.reload = false; // The session outlives this page, which would otherwise reload for ever.
        location.reload();
      }
    }
  };
}

function banner(text) {
  const element = document.getElementById("pls-banner") ?? document.createElement("div");
  Object.assign(element, { id: "pls-banner", role: "status", textContent: text });
  element.style.cssText =
    "position: fixed; top: 12px; left: 50%; translate: -50%; z-index: 100000; padding: 8px 16px;" +
    "border-radius: 6px; background: #323232; color: white; font: 14px system-ui, sans-serif";
  return document.body.appendChild(element);
}

function listenForErrors() {
  if (!Bokeh.documents[0]) return;
  Bokeh.documents[0].on_message("pls_error", (traceback) => {
    const shown = banner("");
    const lines = traceback.split("\n");
    const details = document.createElement("details");
    details.append(Object.assign(document.createElement("summary"), { textContent: lines.at(-1).slice(0, 200) }));
    details.append(Object.assign(document.createElement("pre"), { textContent: traceback }));
    details.lastChild.style.cssText = "max-height: 50vh; max-width: 80vw; overflow: auto; font-size: 12px";
    const close = Object.assign(document.createElement("button"), { textContent: "Dismiss", onclick: () => shown.remove() });
    shown.append(details, close);
    shown.style.cssText += "; background: #b3261e; display: flex; gap: 16px; align-items: start";
  });
  this.removeEventListener("message", listenForErrors);
}

const serverAnswers = () => fetch("api/health", { cache: "no-store" }).then(({ ok }) => ok, () => false);

// If not even BokehJS came, a proxy with a login of its own has refused it. See relay.js.
document.addEventListener("DOMContentLoaded", () => {
  const url = new URL(location.href);
  if (window.Bokeh || origin !== "null" || !url.pathname.endsWith("/view") || url.searchParams.has("pls-relay")) return;
  url.searchParams.append("pls-relay", "on");
  location.replace(url);
});

let leaving = false;
addEventListener("beforeunload", () => (leaving = true) && setTimeout(() => (leaving = false), 1000));

// The session's state is in the kernel, so loading the page again is all that reconnecting takes.
async function reconnect({ code }) {
  if (leaving) return;
  const losses = performance.now() < QUICK_LOSS_MS ? (history.state?.plsLosses ?? 0) + 1 : 0;
  history.replaceState({ plsLosses: losses % (MAX_QUICK_LOSSES + 1) }, "");
  if (code === STOPPED || losses > MAX_QUICK_LOSSES) {
    const link = Object.assign(document.createElement("button"), { textContent: "Start again" });
    link.onclick = () => (tell("reloading"), location.reload());
    banner(code === STOPPED ? "This visualization was stopped. " : "The connection keeps being lost. ").append(link);
    return;
  }
  banner("Connection lost. Reconnecting…");
  for (let delay = 100; ; delay = Math.min(delay * 1.5, MAX_RETRY_MS)) {
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (await (window.plsServerAnswers ?? serverAnswers)()) return tell("reloading"), location.reload();
  }
}
