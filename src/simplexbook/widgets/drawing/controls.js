// Sliders and buttons go under the whole figure; read-outs go under a panel.

import { color, formatNumber, formula, html, setText } from "./dom.js";
import { clamp, range } from "./math.js";

/**
 * Add a slider that sets the number in `trait`, or else one that it can `read()` and `write`.
 * If its position only stands for a value, `text()` gives that value.
 */
export function addSlider(figure, { label, trait, limits, step, digits = 2, text, ...access }) {
  const { read = () => figure.get(trait), write = (to) => figure.set({ [trait]: to }) } = access;
  const [min, max] = limits;
  const input = html("input", { type: "range", min, max, step, "aria-label": label });
  const shown = html("span", { class: "sbf-number", "aria-hidden": true });
  input.addEventListener("input", () => write(input.valueAsNumber));
  // On the arrow keys the site would turn the page, and JupyterLab would leave the cell.
  input.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow")) event.stopPropagation();
  });
  figure.controls.append(html("label", { class: "sbf-slider" }, label, input, shown));
  figure.onRedraw(() => {
    const value = read();
    input.value = value;
    input.style.setProperty("--sbf-filled", `${(100 * (value - min)) / (max - min)}%`);
    setText(shown, text ? text() : formatNumber(value, digits));
    if (text) input.setAttribute("aria-valuetext", text());
  });
}

export function addButton(figure, label, press) {
  const button = html("button", { class: "sbf-button", type: "button" }, label);
  button.addEventListener("click", press);
  figure.controls.append(button);
  return button;
}

/** Add a row of buttons that set `trait`. `options` lists [text, value] pairs. */
export function addChoice(figure, { label, trait, options }) {
  const buttons = options.map(([text, value]) => {
    const button = addButton(figure, text, () => figure.set({ [trait]: value }));
    figure.onRedraw(() => button.setAttribute("aria-pressed", figure.get(trait) === value));
    return button;
  });
  const group = { class: "sbf-choice", role: "group", "aria-label": label };
  figure.controls.append(html("div", group, html("span", {}, label), ...buttons));
}

/** Add a key under a panel. Each entry has a `glyph`, its `color`, and a `text()`. */
export function addKey(panel, entries) {
  const items = entries.map((entry) => {
    const [glyph, text] = [html("span", { "aria-hidden": true }, entry.glyph), html("span")];
    glyph.style.color = entry.color;
    panel.figure.onRedraw(() => setText(text, entry.text()));
    return html("div", {}, glyph, " ", text);
  });
  panel.readouts.append(html("div", { class: "sbf-key" }, ...items));
}

/** Add a button that puts `traits` back as they were at first, and then calls `onReset`. */
export function addReset(figure, traits, onReset = () => {}) {
  const initial = Object.fromEntries(traits.map((name) => [name, figure.get(name)]));
  addButton(figure, "Reset", () => {
    figure.set(initial);
    onReset();
  });
}

/** Add the line "`symbol` = `text()`" under a panel. */
export function addReadout(panel, symbol, text) {
  const value = html("span", { class: "sbf-number" });
  const name = html("span", { class: "sbf-formula" }, ...formula(symbol));
  panel.readouts.append(html("div", { class: "sbf-readout" }, name, " = ", value));
  panel.figure.onRedraw(() => setText(value, text()));
}

function barRow(k) {
  const [name, bar, value] = ["name", "bar", "number"].map((kind) =>
    html("span", { class: `sbf-${kind}` }),
  );
  const row = html("div", { role: "listitem" }, name, bar, value);
  row.style.color = color(k);
  return { row, name, bar, value };
}

/** Add a bar for each class under a panel. A value of `full()` spans the row. */
export function addBars(panel, { title, names, values, full, format = formatNumber }) {
  const rows = range(names().length).map(barRow);
  const list = html("div", { class: "sbf-bars", role: "list", "aria-label": title });
  list.append(...rows.map(({ row }) => row));
  panel.readouts.append(html("div", { class: "sbf-note", "aria-hidden": true }, title), list);
  panel.figure.onRedraw(() => {
    values().forEach((value, k) => {
      setText(rows[k].name, names()[k]);
      setText(rows[k].value, format(value));
      rows[k].bar.style.scale = `${full() > 0 ? clamp(value / full(), 0, 1) : 0} 1`;
    });
  });
}
