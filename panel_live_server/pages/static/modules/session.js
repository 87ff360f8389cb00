// Call the page's Python actions. A call that is made before the Bokeh session is up waits for it.

const waiting = new Map();
let count = 0;

const connected = new Promise((resolve) => {
  addEventListener("pls-connected", ({ detail }) => {
    detail.model.on("msg:custom", settle);
    resolve(detail);
  });
});

function settle(message) {
  const { call, result, error } = JSON.parse(message);
  if (error === undefined) waiting.get(call)?.resolve(result);
  else waiting.get(call)?.reject(new Error(error));
  waiting.delete(call);
}

export async function call(action, options = {}) {
  const { model } = await connected;
  return new Promise((resolve, reject) => {
    waiting.set(++count, { resolve, reject });
    model.send_msg(JSON.stringify({ call: count, action, options }));
  });
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves once someone is looking, so that a tab in the background asks for nothing. */
export async function visible() {
  if (document.hidden) await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
}

// A page that comes back from the browser's history has lost its socket.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
