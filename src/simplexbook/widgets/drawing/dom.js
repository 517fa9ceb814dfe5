// Elements, text and colours. Strings always become text nodes, never markup.

const SVG = "http://www.w3.org/2000/svg";

/** The k-th colour of the book's palette, from 0. The stylesheet holds the values. */
export const color = (k) => `var(--sbf-color-${k})`;
export const INK = "var(--sbf-ink)";
export const GREY = "var(--sbf-grey)";

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElementNS(SVG, tag), attributes);
  element.append(...children);
  return element;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Nodes for a short formula such as "log(x₁/x₃)", in which lone letters are italic. */
export function formula(text, make = (attributes, piece) => html("span", attributes, piece)) {
  const pieces = text.split(/\b([A-Za-z])\b/);
  return pieces.map((piece, index) => (index % 2 ? make({ class: "sbf-variable" }, piece) : piece));
}

/** A number with a true minus sign, which is dropped if the number rounds to zero. */
export function formatNumber(value, digits = 2) {
  const magnitude = Math.abs(value).toFixed(digits);
  return value < 0 && Number(magnitude) > 0 ? `−${magnitude}` : magnitude;
}

/** A probability strictly between 0 and 1, which is never rounded to either. */
export function formatChance(value, digits = 2) {
  const [text, step] = [value.toFixed(digits), 10 ** -digits];
  if (Number(text) === 0) return `<${step.toFixed(digits)}`;
  return Number(text) === 1 ? `>${(1 - step).toFixed(digits)}` : text;
}

export const formatVector = (values, digits = 2, format = formatNumber) =>
  `(${values.map((value) => format(value, digits)).join(", ")})`;

export const formatChances = (values, digits = 2) => formatVector(values, digits, formatChance);

/** Numbers after their names, as in "(sand: 0.50, silt: 0.30, clay: 0.20)". */
export const formatNamed = (names, values, format = formatNumber) =>
  `(${values.map((value, k) => `${names[k]}: ${format(value)}`).join(", ")})`;
