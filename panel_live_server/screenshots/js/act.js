// Finds the control that a step names, and sets it or says where to click. Uses the helpers of controls.js.

class Problem extends Error {}

// From the closest kind of match to the loosest: a control's own name, a tooltip, an option, part of a name.
function candidates(controls, action, name, value) {
  const isChoice = (control) => control.options.some(({ label }) => same(label, action === "click" ? name : value));
  const contains = (text) => text.toLowerCase().includes(tidy(name).toLowerCase());
  const tiers = [
    () => controls.filter(({ names }) => same(names[0], name)),
    () => controls.filter(({ names }) => names.some((each) => same(each, name))),
    () => (action === "click" ? byText(document.body, name) : []),
    () => controls.filter(({ names }) => names.some(contains)),
    () => controls.filter((control) => isChoice(control) && !control.names.length),
  ];
  for (const tier of tiers) {
    const found = tier();
    if (found.length) return found;
  }
  return [];
}

// Anything else that shows the text: a radio button, a legend's entry, a cell.
function byText(root, name) {
  const own = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && same(node.data, name));
  const shown = inside(root).filter((element) => own(element) && !element.matches("option") && pls.isVisible(element));
  return shown.map((element) => ({ kind: "text", element, options: [] }));
}

function choose(action, name, nth, value) {
  const able = (control) => action === "click" || control.set || control.kind === "input";
  const found = candidates(pls.findControls().filter(able), action, name, value);
  if (!found.length) throw new Problem("no control has that name");
  if (nth === null && found.length > 1) {
    throw new Problem(`that name is ambiguous: ${found.length} controls match. Add "nth", counting from 0`);
  }
  const control = found[nth ?? 0];
  if (!control) throw new Problem(`"nth" counts from 0, and only ${found.length} match`);
  if (control.disabled) throw new Problem("that control is disabled");
  return control;
}

function pointAt({ element }) {
  const isTarget = (each) => each.matches("input, button, textarea, select, [role=combobox]") && each.clientWidth;
  const target = element.matches(`${CLICKABLE}, ${FIELD}`) ? element : (inside(element).find(isTarget) ?? element);
  target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

function optionFor({ options }, wanted) {
  const equal = (text) => same(text, wanted) || (tidy(text) !== "" && Number(text) === Number(wanted));
  const found =
    options.find(({ label }) => label === String(wanted)) ??
    options.find(({ label }) => equal(label)) ??
    options.find(({ value }) => typeof value === "string" && equal(value));
  if (!found) throw new Problem(`${JSON.stringify(wanted)} is not one of its options`);
  return found.value;
}

function numberFor(control, wanted) {
  const asDate = control.dates && typeof wanted === "string";
  const number = asDate ? Date.parse(/[T ]\d+:[\d:.]+$/.test(wanted) ? `${wanted}Z` : wanted) : Number(wanted);
  if (!(number >= control.range[0] && number <= control.range[1]) || wanted === "") {
    throw new Problem(`${JSON.stringify(wanted)} is not within its range`);
  }
  return number;
}

function valueFor(control, wanted) {
  if (control.kind === "toggle") return ![false, 0, "false", "False", "off"].includes(wanted);
  if (control.kind === "picker") return wanted;
  const parts = [wanted].flat();
  if (control.kind === "multi-select") return parts.map((part) => optionFor(control, part));
  if (parts.length !== (control.pair ? 2 : 1)) throw new Problem(`it takes ${control.pair ? "[low, high]" : "one value"}`);
  const values = parts.map((part) => (control.range ? numberFor : optionFor)(control, part));
  return control.pair ? values.sort((a, b) => a - b) : values[0];
}

let typingIn = null;

pls.act = (action, name, nth, value) => {
  try {
    const control = choose(action, name, nth, value);
    if (control.press) return control.press(), {};
    if (action === "click") return { click: pointAt(control) };
    pointAt(control);
    if (control.kind !== "input") return control.set(valueFor(control, value)), {};
    typingIn = [control.element, ...inside(control.element)].find((each) => each.matches(TEXT_FIELD));
    typingIn.focus();
    typingIn.select();
    return { type: String(value) };
  } catch (error) {
    return { problem: error instanceof Problem ? error.message : `the control refused it (${error.message})` };
  }
};

// Leaving a field is what makes its text count. The focus comes back, for a following key.
pls.commit = async () => {
  await frame();
  typingIn.blur();
  await frame();
  typingIn.focus();
};
