// A pen draws marks in a panel's own coordinates. It reuses the elements of its last drawing, so
// a figure can simply draw everything again. Sizes are in CSS pixels.

import { INK, color, formula, setAttributes, svg } from "./dom.js";
import { add, clamp, distance, scale, subtract } from "./math.js";

const ARROW_HEAD = { length: 8, halfWidth: 3.6 };
// Measuring a label would force a layout, so its size is estimated.
const LETTER = { width: 7.5, halfHeight: 7 };
const SHARE_LEFT_OF_ANCHOR = { start: 0, middle: 0.5, end: 1 };

// A dot, a triangle and a square, as Matplotlib's "o", "^" and "s".
const MARK_SHAPES = [
  null,
  [[0, -1.35], [1.2, 0.8], [-1.2, 0.8]],
  [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
];

const pair = ([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`;
const through = (pixels) => (pixels.length ? `M${pixels.map(pair).join("L")}` : "");

function stroke({ color = INK, width = 1.5, opacity = 1, dashed = false }) {
  const dashes = dashed ? "3 4" : "none";
  return `color:${color};stroke-width:${width};stroke-opacity:${opacity};stroke-dasharray:${dashes}`;
}

/** Where a label stays whole: pushed in from the clip's sides, or flipped over its point. */
function inSight({ x, y, width, height }, [atX, atY], [right, down], text, anchor) {
  const overshoot = (value, low, high) => Math.abs(value - clamp(value, low, high));
  if (overshoot(atX, x, x + width) > 1 || overshoot(atY, y, y + height) > 1) {
    return [atX + right, atY + down];
  }
  const length = Math.min(LETTER.width * text.length + 4, width);
  const lead = length * SHARE_LEFT_OF_ANCHOR[anchor];
  const rows = [y + LETTER.halfHeight, y + height - LETTER.halfHeight];
  const side = overshoot(atY + down, ...rows) > Math.abs(down) / 2.5 ? -1 : 1;
  return [
    clamp(atX + right, x + lead, x + width - length + lead),
    clamp(atY + side * down, ...rows),
  ];
}

export class Pen {
  #group;
  #isClipped;
  #used = 0;

  constructor(group, { isClipped = false } = {}) {
    this.#group = group;
    this.#isClipped = isClipped;
  }

  /** Replace the last drawing with what `draw(pen)` draws. */
  repaint(view, draw) {
    this.view = view;
    this.#used = 0;
    draw(this);
    while (this.#group.children.length > this.#used) this.#group.lastChild.remove();
  }

  /** A line through `points`. Style: color, width, opacity, dashed. */
  line(points, style = {}) {
    this.#path(through(points.map(this.view.toPixel)), stroke(style));
  }

  /** A closed outline. Style: as for a line, and `fill`, the opacity of its inside. */
  region(points, { fill = 0.08, ...style } = {}) {
    const outline = through(points.map(this.view.toPixel));
    this.#path(outline && `${outline}Z`, `${stroke(style)};fill-opacity:${fill}`);
  }

  /** Round dots, all in one element. Style: color, radius, opacity. */
  dots(points, { radius = 2.5, ...style } = {}) {
    const spots = points.map((point) => `M${pair(this.view.toPixel(point))}h0`);
    this.#path(spots.join(""), stroke({ ...style, width: 2 * radius }));
  }

  /** A circle of its own radius around each point. Style: as for a region. */
  circles(points, radii, { fill = 0.08, ...style } = {}) {
    const outlines = points.map((point, index) => {
      const radius = radii[index];
      const half = (way) => `a${pair([radius, radius])} 0 0 0 ${pair([2 * way * radius, 0])}`;
      return `M${pair(add(this.view.toPixel(point), [-radius, 0]))}${half(1)}${half(-1)}`;
    });
    this.#path(outlines.join(""), `${stroke(style)};fill-opacity:${fill}`);
  }

  /** Separate lines, each a list of points, all in one element. Style: as for a line. */
  lines(lines, style = {}) {
    const pieces = lines.map((points) => through(points.map(this.view.toPixel)));
    this.#path(pieces.join(""), stroke(style));
  }

  /** The rows of class k, each class with its own colour and shape. Style: radius, opacity. */
  marks(points, k, { radius = 3, opacity = 0.8 } = {}) {
    const corners = MARK_SHAPES[k % MARK_SHAPES.length];
    if (!corners) return this.dots(points, { color: color(k), radius, opacity });
    const outline = (at) => `${through(corners.map((corner) => add(at, scale(corner, radius))))}Z`;
    const style = `${stroke({ color: color(k), width: 0 })};fill-opacity:${opacity}`;
    this.#path(points.map(this.view.toPixel).map(outline).join(""), style);
  }

  /** An arrow whose head shrinks with it. Style: color, width. */
  arrow(from, to, style = {}) {
    const [tail, tip] = [from, to].map(this.view.toPixel);
    const length = Math.max(distance(tail, tip), ARROW_HEAD.length);
    const along = scale(subtract(tip, tail), 1 / length);
    const across = scale([-along[1], along[0]], ARROW_HEAD.halfWidth);
    const neck = subtract(tip, scale(along, ARROW_HEAD.length));
    const head = through([tip, add(neck, across), subtract(neck, across)]);
    this.#path(through([tail, neck]), stroke(style));
    this.#path(`${head}Z`, `${stroke({ ...style, width: 0.5 })};fill-opacity:1`);
  }

  /** Text centred on `at`. Style: color, offset, anchor, turn (degrees), kind (a CSS class). */
  label(
    at,
    text,
    { color = INK, offset = [0, 0], anchor = "middle", turn = 0, kind = "name" } = {},
  ) {
    const pixel = this.view.toPixel(at);
    const place = this.#isClipped
      ? inSight(this.view.clip, pixel, offset, text, anchor)
      : add(pixel, offset);
    const element = this.#next("text", {
      class: `sbf-${kind}`,
      transform: `translate(${pair(place)}) rotate(${turn})`,
      "text-anchor": anchor,
    });
    element.style.color = color;
    if (element.textContent === text) return;
    const tspan = (attributes, piece) => svg("tspan", attributes, piece);
    element.replaceChildren(...(kind === "formula" ? formula(text, tspan) : [text]));
  }

  #path(d, style) {
    this.#next("path", { d }).style.cssText = style;
  }

  #next(tag, attributes) {
    const old = this.#group.children[this.#used++];
    if (old?.tagName === tag) return setAttributes(old, attributes);
    return this.#group.insertBefore(svg(tag, attributes), old ?? null);
  }
}
