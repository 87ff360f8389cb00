// <pls-time datetime="…"> reads "5 minutes ago", and keeps up. Not a module, so that it is there for the first paint.

customElements.define(
  "pls-time",
  class extends HTMLElement {
    static observedAttributes = ["datetime"];
    static #units = { year: 31536000, month: 2592000, day: 86400, hour: 3600, minute: 60 };
    static #words = new Intl.RelativeTimeFormat("en");
    #text = this.attachShadow({ mode: "open" }).appendChild(document.createElement("time"));
    #timer;

    connectedCallback() {
      this.#timer = setInterval(() => this.attributeChangedCallback(), 30000);
      this.onpointerenter = () => (this.#text.title = this.#moment.toLocaleString());
    }

    disconnectedCallback() {
      clearInterval(this.#timer);
    }

    attributeChangedCallback() {
      const seconds = (this.#moment - Date.now()) / 1000;
      // A little short of a unit counts as one: a link made for a day does not expire "in 24 hours".
      const [unit, size] = Object.entries(this.constructor.#units).find(([, size]) => Math.abs(seconds) > 0.98 * size) ?? [];
      const near = Number.isNaN(seconds) ? "" : "just now";
      this.#text.textContent = unit ? this.constructor.#words.format(Math.round(seconds / size), unit) : near;
    }

    get #moment() {
      const text = this.getAttribute("datetime");
      return new Date(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`); // Imported rows may name no zone.
    }
  },
);
