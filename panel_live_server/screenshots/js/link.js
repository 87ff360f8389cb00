// Bokeh's socket: count what passes, and ask the kernel for an echo to learn that nothing is on its way.

const link = { socket: null, greeted: false, traffic: 0, echoes: new Map(), count: 0 };
const isPatch = (data) => typeof data === "string" && data.length < 300 && data.includes('"PATCH-DOC"');
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(url, protocols);
    if (protocols?.[0] !== "bokeh") return;
    Object.assign(link, { socket: this, greeted: false });
    this.addEventListener("message", ({ data }) => {
      link.greeted = true;
      if (isPatch(data)) link.traffic++, changes++;
      if (typeof data !== "string" || data.length > 300) return;
      link.echoes.get(/echo-\d+/.exec(data)?.[0])?.();
    });
    for (const type of ["close", "error"]) {
      this.addEventListener(type, (event) => {
        // The end of an earlier page's socket is no news for the page that has the tab now.
        if (link.socket === this) link.echoes.forEach((resolve) => resolve());
        else event.stopImmediatePropagation();
      });
    }
  }
  send(data) {
    if (isPatch(data)) link.traffic++;
    super.send(data);
  }
};

function echo() {
  // Bokeh's server drops a connection on which the client speaks first.
  if (link.socket?.readyState !== WebSocket.OPEN || !link.greeted) return;
  const msgid = `echo-${link.count++}`;
  for (const part of [{ msgid, msgtype: "SERVER-INFO-REQ" }, {}, {}]) link.socket.send(JSON.stringify(part));
  return new Promise((resolve) => link.echoes.set(msgid, resolve));
}
