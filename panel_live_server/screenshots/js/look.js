// What a picture does not tell: how much lies below it, and why a plot is empty.

const SLACK_PX = 16; // A margin that overflows is not another screen.

// The page's main scroller. A template scrolls inside an element of its own.
function scroller() {
  const overflows = (element) => element.scrollHeight > element.clientHeight + SLACK_PX;
  const fillsPage = (element) => element.clientHeight >= innerHeight / 2 && element.clientWidth >= innerWidth / 2;
  const scrolls = (element) => /auto|scroll/.test(getComputedStyle(element).overflowY);
  const isTable = (element) => element.matches(".tabulator-tableholder, .slick-viewport");
  const inner = [...pls.elements(document.body)].filter(
    (element) => overflows(element) && fillsPage(element) && scrolls(element) && !isTable(element),
  );
  const hidden = (element) => element.scrollHeight - element.clientHeight;
  return [document.scrollingElement, ...inner].reduce((a, b) => (hidden(b) > hidden(a) ? b : a));
}

pls.scroll = (screens) => {
  const element = scroller();
  const before = element.scrollTop;
  element.scrollTo({ top: screens * element.clientHeight, behavior: "instant" });
  pls.touch();
  return element.scrollTop !== before;
};

function hasDataInView(plotView, renderer) {
  if (!renderer.model.visible) return false;
  if (!(renderer.model instanceof Bokeh.Models.GlyphRenderer)) return true; // Tiles, graphs and contours.
  if (!renderer.model.data_source.get_length()) return !Object.keys(renderer.model.data_source.data).length;
  const { x0, x1, y0, y1 } = renderer.glyph_view.bounds();
  const { x_source, y_source } = renderer.coordinates;
  const overlaps = (low, high, range) => low <= range.max && high >= range.min;
  const [inX, inY] = [overlaps(x0, x1, x_source), overlaps(y0, y1, y_source)];
  return /Span|Strip/.test(renderer.model.glyph.type) ? inX || inY : inX && inY;
}

function emptyPlot(view) {
  if (view.model.tags.includes("pls-empty")) return {};
  if (view.model instanceof Bokeh.Models.Plot) {
    const renderers = view.model.data_renderers.flatMap((model) => view.views.find_one(model) ?? []);
    const empty = !renderers.some((renderer) => hasDataInView(view, renderer));
    return empty && { title: view.model.title?.text ?? view.model.title };
  }
  if (view.vega_view) {
    const hasMarks = (node) => (node.role === "mark" ? node.items.length > 0 : node.items?.some(hasMarks));
    return !hasMarks(view.vega_view.scenegraph().root) && {};
  }
  const traces = view.model.type.endsWith("PlotlyPlot") && view.container?._fullData;
  return traces && traces.every((trace) => !trace.visible || trace._length === 0) && {};
}

pls.look = () => {
  const element = scroller();
  const hidden = element.scrollHeight - element.clientHeight - element.scrollTop - SLACK_PX;
  const views = pls.views().filter((view) => pls.isVisible(view.el));
  const plots = views.filter((view) => view.model instanceof Bokeh.Models.Plot);
  // Beside plots that have glyphs, one without any is there for its axis or its colour bar.
  const bare = plots.filter((view) => !view.model.data_renderers.length);
  const judged = bare.length < plots.length ? views.filter((view) => !bare.includes(view)) : views;
  const empty = judged.map((view) => pls.known[view.model.id]?.empty ?? emptyPlot(view)).filter(Boolean);
  const notes = empty.map(({ title }) => {
    const plot = title && typeof title === "string" ? `The plot ${JSON.stringify(title.slice(0, 60))}` : "A plot";
    return `${plot} has no data in view: its data is empty, missing or outside the axis ranges.`;
  });
  return {
    screensBelow: Math.max(0, hidden) / element.clientHeight,
    controls: pls.controls(),
    notes: [...new Set(notes)].slice(0, 5),
    hasContent: plots.length > 0,
  };
};
