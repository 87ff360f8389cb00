// The page's controls, as a person would list them. Widgets are read from their Bokeh models, which know
// their options and limits. Tabs, menus, links and hand-written HTML are read from the DOM.

const CLICKABLE =
  "button, summary, a[href], [role=button], [role=tab], [role^=menuitem], [role=option], [role=treeitem]," +
  " .bk-tab, .bk-menu .bk-item, .card-header, .tabulator-sortable";
const FIELD = "input:not([type=hidden]), textarea, select";
const TEXT_FIELD = "input:not([type=hidden], [type=file], [aria-hidden]), textarea:not([aria-hidden])";

// By the class name, which Panel's classic and Material widgets mostly share. The first match counts.
const KINDS = [
  [/Slider$|Player$|^Rating$/, "slider"],
  [/^Check(box|Box|Button|boxButton)Group$|MultiSelect$|^MultiChoice$|^MultiPill$/, "multi-select"],
  [/^Radio\w*Group$|Select$|^AutocompleteInput$|^Pill$/, "select"],
  [/^(Checkbox|Switch|Toggle|ToggleIcon)$/, "toggle"],
  [/Button$|^(ButtonIcon|Dropdown|FileDownload|Fab)$/, "button"],
  [/Picker$|^AcePlot$/, "picker"],
  [/^(?!File).*Input$|^Spinner$/, "input"],
];

const tidy = (text) =>
  String(text ?? "").replace(/<\/?\w[^>]*>|[\u200b-\u200f]/g, "").replace(/\s+/g, " ").trim().replace(/:$/, "");
const same = (a, b) => tidy(a).toLowerCase() === tidy(b).toLowerCase();
const parentOf = (node) => node.parentElement ?? node.getRootNode().host;
const inside = (element) => [...pls.elements(element), ...pls.elements(element.shadowRoot ?? new DocumentFragment())];
const textOf = (element) => tidy(element.innerText ?? element.textContent) || tidy(deepText(element));
const deepText = (element) =>
  inside(element).flatMap((each) => (each.children.length || each.matches("style, svg *") ? [] : each.textContent)).join(" ");
const read = (model, name) => (model.properties[name]?.is_unset === false ? model[name] : undefined);

function optionsOf(state, known) {
  const labels = known.options ?? read(state, "labels") ?? (read(state, "start") !== undefined && read(state, "options"));
  if (Array.isArray(labels) && labels.length) return labels.map((label, value) => ({ label: String(label), value }));
  const given = read(state, "options") ?? read(state, "completions") ?? [];
  const flat = Array.isArray(given) ? given : (given instanceof Map ? [...given.values()] : Object.values(given)).flat();
  return flat.map((option) => {
    if (Array.isArray(option)) return { value: option[0], label: String(option[1]) };
    return option?.label === undefined ? { value: option, label: String(option) } : option;
  });
}

function widget(view) {
  const { model } = view;
  const type = read(model, "class_name") ?? model.type.split(".").pop();
  const kind = KINDS.find(([pattern]) => pattern.test(type))?.[1];
  const known = pls.known[model.id] ?? {};
  const element = [view.container, view.el].find((each) => each instanceof Element && each.getClientRects().length);
  if (!kind || known.part || !pls.isVisible(element) || read(model, "tool")) return null;
  const state = read(model, "class_name") ? model.data : model;
  const property = ["code", "value", "active", "color"].find((name) => name in state.properties);
  const options = kind.endsWith("select") || kind === "slider" ? optionsOf(state, known) : [];
  const description = read(state, "description");
  const names = [known.name, read(state, "title"), read(state, "label"), read(state, "placeholder")];
  names.push(description?.content?.html ?? description?.content ?? description, read(state, "tooltip")?.content);
  const dates = kind === "slider" && type.startsWith("Date");
  const display = (value) => {
    if (Array.isArray(value)) return value.map(display);
    if (dates) return new Date(value).toISOString().replace(/T00:00:00.000Z|\.000Z/, "");
    return options.find((option) => option.value === value)?.label ?? value;
  };
  const range = kind === "slider" && !options.length ? [read(state, "start") ?? 0, state.end] : undefined;
  const secret = type === "PasswordInput";
  return {
    kind,
    element,
    names: names.filter((name) => typeof name === "string").map(tidy).filter(Boolean),
    value: kind === "button" || secret ? undefined : display(read(state, property) ?? null),
    options,
    range,
    display,
    dates,
    pair: Array.isArray(read(state, property)),
    disabled: read(state, "disabled") || model.disabled,
    set(value) {
      state.setv({ [property]: value });
      if ("value_throttled" in state.properties) state.setv({ value_throttled: value });
    },
  };
}

function tool(view) {
  const { tool } = view.model;
  const names = [tool.tool_name, view.el.title].map(tidy).filter(Boolean);
  return { kind: "tool", element: view.el, names, options: [], press: () => view.tap() };
}

function plain(element) {
  const attributes = ["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name));
  const isField = element.matches(FIELD);
  const names = [isField ? element.labels?.[0]?.innerText : textOf(element), ...attributes];
  if (element.matches("input[type=button], input[type=submit]")) names.unshift(element.value);
  const control = { kind: "button", element, names: names.map(tidy).filter(Boolean), options: [], disabled: element.disabled };
  const assign = (property) => (value) => {
    element[property] = value;
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
  };
  if (element.matches("[role=tab], .bk-tab")) {
    return { ...control, kind: "tab", value: element.matches("[aria-selected=true], .bk-active") ? "open" : undefined };
  }
  if (element.matches("a:not([role])")) return { ...control, kind: "link" };
  if (element.matches(".tabulator-sortable, .tabulator-page")) return { ...control, kind: "table" };
  if (element.matches(".modebar-btn")) return { ...control, kind: "tool" };
  if (element.matches("[type=checkbox], [type=radio]")) {
    return { ...control, kind: "toggle", value: element.checked, set: assign("checked") };
  }
  if (element.matches("select")) {
    const options = [...element.options].map(({ label, value }) => ({ label, value }));
    return { ...control, kind: "select", options, value: element.selectedOptions[0]?.label, set: assign("value") };
  }
  if (element.matches("[type=range]")) {
    const range = [Number(element.min || 0), Number(element.max || 100)];
    return { ...control, kind: "slider", range, value: element.valueAsNumber, set: assign("value") };
  }
  return isField && !element.matches("[type=button], [type=submit]") ? { ...control, kind: "input", value: element.value } : control;
}

pls.known = {}; // By model id: what the kernel knows of a widget, and its model does not.

pls.findControls = () => {
  const views = pls.views();
  const tools = views.filter((view) => view.model instanceof Bokeh.Models.ToolButton && pls.isVisible(view.root.el));
  const widgets = views.map(widget).filter(Boolean);
  const parts = views.filter((view) => pls.known[view.model.id]?.part).map((view) => view.el);
  const toolbars = views.filter((view) => view.model instanceof Bokeh.Models.Toolbar).map((view) => view.el);
  const owned = new Set([...widgets.map((each) => each.element), ...parts, ...toolbars]);
  const isOwned = (element) => element && (owned.has(element) || isOwned(parentOf(element)));
  const elements = [...pls.elements(document.body)];
  const others = [];
  for (const element of elements.filter((each) => each.matches(`${CLICKABLE}, ${FIELD}`))) {
    if (isOwned(element) || !pls.isVisible(element)) continue;
    others.push(plain(element));
    if (!element.matches(".tabulator-sortable")) owned.add(element);
  }
  const order = new Map(elements.map((element, index) => [element, index]));
  const named = [...widgets, ...others.filter((each) => each.names.length)];
  return [...named.sort((a, b) => order.get(a.element) - order.get(b.element)), ...tools.map(tool)];
};

pls.controls = () =>
  pls
    .findControls()
    .filter(({ kind }) => kind !== "link" && kind !== "table")
    .map(({ kind, names, value, options, range, display = (same) => same, disabled }) =>
      JSON.parse(
        JSON.stringify({
          kind,
          name: names[0] ?? "",
          value: typeof value === "string" ? value.slice(0, 200) : value,
          options: options.length ? options.slice(0, 200).map(({ label }) => label) : undefined,
          range: range?.map(display),
          disabled: disabled || undefined,
        }),
      ),
    );
