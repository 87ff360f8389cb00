// Does beforehand what every page would do: load the libraries, compile them, start WebGL.

// Libraries that keep nothing of the pages that they draw.
const STATELESS = /\/static\/(js\/bokeh|extensions\/panel\/(panel|bundled\/(reactiveesm|datatabulator|plotlyplot|vegaplot|echarts)))/;
const CARRIES_CODE = /CustomJS|Reactive|Component|^(?!panel\.models\.)\w+\./;

const loaded = new Set();
const address = (src) => new URL(src, document.baseURI).pathname;
const watchedSocket = WebSocket;

const loadScript = (src) =>
  new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, async: false, onload, onerror }));
  });

function samplePlot(M) {
  const source = new M.ColumnDataSource({ data: { x: ["a", "b"], y: [1, 2] } });
  const at = { x: { field: "x" }, y: { field: "y" } };
  const glyphs = [new M.VBar({ x: at.x, top: at.y, width: 0.5 }), new M.Line(at), new M.Scatter(at)];
  const renderers = glyphs.map((glyph) => new M.GlyphRenderer({ data_source: source, glyph }));
  const tools = ["PanTool", "WheelZoomTool", "BoxZoomTool", "SaveTool", "ResetTool", "HoverTool"];
  const item = new M.LegendItem({ label: { value: "a" }, renderers: [renderers[0]] });
  return new M.Figure({
    width: 300,
    height: 200,
    title: "Title",
    output_backend: "webgl",
    x_range: new M.FactorRange({ factors: ["a", "b"] }),
    x_scale: new M.CategoricalScale(),
    below: [new M.CategoricalAxis({ axis_label: "x" })],
    left: [new M.LinearAxis({ axis_label: "y" })],
    center: [new M.Legend({ items: [item] })],
    toolbar: new M.Toolbar({ tools: tools.map((name) => new M[name]()) }),
    renderers,
  });
}

async function drawSample() {
  const M = Bokeh.Models;
  const { Document } = Bokeh.require("document");
  const original = new Document();
  const children = [samplePlot(M), new M.Slider({ start: 0, end: 1, value: 0 }), new M.Button()];
  original.add_root(new M["panel.models.layout.Column"]({ children }));
  const copy = Document.from_json(original.to_json());
  const idle = new Promise((resolve) => copy.idle.connect(resolve));
  await Bokeh.embed.add_document_standalone(copy, document.body);
  await idle;
}

function clear() {
  for (const { src } of document.scripts) if (src) loaded.add(address(src));
  pls.forget();
  // BokehJS looks for MathJax once, and the next page may be the first to bring it.
  const { default_provider: math } = Bokeh.require("models/text/providers");
  if (math.status === "failed") math.status = "not_started";
  for (const view of Bokeh.index.roots) view.remove(), Bokeh.index.delete(view);
  Bokeh.documents.length = 0;
  window.WebSocket = watchedSocket;
  window._panelConnectionError = false;
  history.replaceState(null, "", location.pathname);
  write("<!DOCTYPE html>");
}

// Replaces the document and keeps the JavaScript.
function write(html) {
  document.open();
  document.write(html);
  document.close();
}

pls.warm = async (libraries) => {
  window.name = ""; // All that a sandboxed page can leave behind for the next.
  history.replaceState(null, "", "../view"); // Where a snippet's page is, and its relative URLs start.
  await Promise.all(libraries.map(loadScript));
  Bokeh.set_log_level("warn");
  await drawSample();
  clear();
};

pls.show = (html) => {
  const unlessLoaded = (tag, src) => (loaded.has(address(src)) ? "" : tag);
  const noOverlay = "<style>#loader:not(.error) { display: none !important }</style></head>";
  write(html.replace(/<script[^>]* src="([^"]+)"[^>]*><\/script>/g, unlessLoaded).replace("</head>", noOverlay));
};

// The tab may show another page only if this one brought no JavaScript of its own.
pls.recycle = () => {
  const isCode = (element) =>
    element.matches("iframe, object, embed") ||
    (element.matches("script") && element.getRootNode() !== document) ||
    element.getAttributeNames().some((name) => name.startsWith("on"));
  const clean =
    [...document.scripts].every(({ src }) => !src || (STATELESS.test(src) && src.startsWith(location.origin))) &&
    Bokeh.documents.every((doc) => ![...doc.all_models].some((model) => CARRIES_CODE.test(model.type))) &&
    ![...pls.elements(document.body)].some(isCode);
  if (clean) clear();
  return clean;
};
