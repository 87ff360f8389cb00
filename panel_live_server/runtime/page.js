// Goes into every page's head, for components that assume an ordinary site with the internet behind it.

// Panel keeps a component hidden until its stylesheets have come. One from another site may never come.
HTMLLinkElement.prototype.addEventListener = function (type, ...rest) {
  EventTarget.prototype.addEventListener.call(this, type, ...rest);
  if (type === "load" && this.href.startsWith("http") && new URL(this.href).host !== location.host) {
    setTimeout(() => this.sheet || this.dispatchEvent(new Event("load")), 300);
  }
};

// Chromium starts no module worker from a blob in a sandboxed page. Perspective's engine is one.
window.Worker = class extends Worker {
  constructor(url, options) {
    if (options?.type === "module" && String(url).startsWith("blob:null/")) {
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.send();
      url = `data:text/javascript;charset=utf-8,${encodeURIComponent(request.responseText)}`;
    }
    super(url, options);
  }
};

// Around an iframe that holds frame.html, which says how tall it is.
if (!customElements.get("pls-frame")) {
  customElements.define(
    "pls-frame",
    class extends HTMLElement {
      connectedCallback() {
        addEventListener("message", this);
      }

      disconnectedCallback() {
        removeEventListener("message", this);
      }

      handleEvent({ source, data }) {
        const frame = this.firstElementChild;
        if (source === frame.contentWindow && typeof data === "number") frame.height = data;
      }
    },
  );
}
