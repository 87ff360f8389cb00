// Behind a proxy with a login of its own, a sandboxed page has no cookies to get past it. This one is framed by
// `templates/relay.html`, and sends its socket and its requests for library files through there.

const ASSET = /"(\.\/assets\/\w+\/[^"\\]+)"/g;

function ask(pls, path) {
  const { port1, port2 } = new MessageChannel();
  parent.postMessage({ pls, path }, "*", [port2]);
  return port1;
}

const fetchThrough = (path) => new Promise((resolve) => (ask("fetch", path).onmessage = ({ data }) => resolve(data)));
window.plsServerAnswers = () => fetchThrough("api/health");

const files = new Map();

async function withLocalFiles(text) {
  const paths = [...text.matchAll(ASSET)].map(([, path]) => path);
  const needed = paths.filter((path) => !files.has(path) && !config.inlined.some((each) => path.endsWith(each)));
  await Promise.all([...new Set(needed)].map(async (path) => {
    const blob = await fetchThrough(path);
    files.set(path, blob ? URL.createObjectURL(blob) : path);
  }));
  return text.replace(ASSET, (_, path) => `"${files.get(path) ?? path}"`);
}

const NativeSocket = WebSocket;
window.WebSocket = class extends EventTarget {
  static CONNECTING = 0;
  static OPEN = 1;
  static CLOSING = 2;
  static CLOSED = 3;
  readyState = 0;

  constructor(url, protocols) {
    super();
    if (protocols?.[0] !== "bokeh") return new NativeSocket(url, protocols);
    let earlier = Promise.resolve(); // A message that waits for its files holds back those after it.
    this.port = ask("socket", url.replace(/^ws/, "http"));
    this.port.onmessage = ({ data: { type, data, code } }) => {
      earlier = earlier.then(async () => {
        const event = Object.assign(new Event(type), { code, data: typeof data === "string" ? await withLocalFiles(data) : data });
        this.readyState = type === "close" ? 3 : 1;
        this[`on${type}`]?.(event);
        this.dispatchEvent(event);
      }).catch(reportError);
    };
  }

  send(data) {
    this.port.postMessage(data);
  }

  close() {}
};
