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

// Panel 1.12 reads a pane's HTML with a regular expression that overflows on some megabytes, as of a large picture.
{
  const view = window.Bokeh?.Models["panel.models.markup.HTML"]?.prototype.default_view.prototype;
  const read = view?.process_tex;
  if (read && read.name !== "readAnySize") {
    view.process_tex = function readAnySize() {
      try {
        return read.call(this);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        return new DOMParser().parseFromString(this.model.text, "text/html").documentElement.textContent;
      }
    };
  }
}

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
