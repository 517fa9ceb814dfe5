// A frame gives a panel its coordinates. `fit(width, height)` returns a view, and `draw(pen)`
// paints the axes. A view has `toPixel`, `fromPixel` (the nearest point that a handle may take),
// `holds` (whether a point is in sight) and `clip` (the rectangle that marks are cut to).
// A frame's `indent` shifts the panel's text, to centre it on the axes.
// A `centred` frame's panel sits halfway down a taller neighbour.

import { color, formatNumber } from "./dom.js";
import { clamp, combineRows, nearestInSimplex, oneHot, range } from "./math.js";

export const GRID = { color: "var(--sbf-grid)", width: 1 };
export const AXIS = { color: "var(--sbf-frame)", width: 1 };
const PLANE_MARGIN = { left: 38, right: 6, top: 6, bottom: 38 };
const TERNARY_MARGIN = { side: 8, top: 24, bottom: 26 };
const TICK_SPACING = 44;
const SMALLEST_PART = 0.001;
const TRIANGLE_HEIGHT = Math.sqrt(3) / 2;

/** Round values from `low` to `high`, with their labels, to suit an axis `length` pixels long. */
export function ticks([low, high], length) {
  const roughStep = (high - low) / Math.max(length / TICK_SPACING, 3.5);
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= roughStep * 0.7);
  const digits = Math.max(0, -Math.floor(Math.log10(step)));
  const first = Math.ceil(low / step - 1e-9);
  const values = range(Math.floor(high / step + 1e-9) - first + 1).map((k) => (first + k) * step);
  return values.map((value) => ({ value, text: formatNumber(value, digits) }));
}

function fitPlane(limits, equal, stageWidth, stageHeight) {
  const [[left, right], [bottom, top]] = limits;
  const roomX = Math.max(stageWidth - PLANE_MARGIN.left - PLANE_MARGIN.right, 1);
  const roomY = Math.max(stageHeight - PLANE_MARGIN.top - PLANE_MARGIN.bottom, 1);
  const units = [roomX / (right - left), roomY / (top - bottom)];
  const [unitX, unitY] = equal ? units.map(() => Math.min(...units)) : units;
  const [width, height] = [unitX * (right - left), unitY * (top - bottom)];
  const x = PLANE_MARGIN.left + (roomX - width) / 2;
  const y = PLANE_MARGIN.top + (roomY - height) / 2;
  return {
    limits,
    clip: { x, y, width, height },
    toPixel: ([u, v]) => [x + (u - left) * unitX, y + (top - v) * unitY],
    fromPixel: ([pixelX, pixelY]) => [
      clamp(left + (pixelX - x) / unitX, left, right),
      clamp(top - (pixelY - y) / unitY, bottom, top),
    ],
    holds: (point) => point.every((u, k) => Math.abs(u - clamp(u, ...limits[k])) < 1e-9),
  };
}

function drawPlane(pen, [xLabel, yLabel]) {
  const { limits, clip } = pen.view;
  const [[left, right], [bottom, top]] = limits;
  const corners = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  pen.region(corners, { ...GRID, fill: 0.2 });
  for (const { value, text } of ticks(limits[0], clip.width)) {
    pen.line(
      [
        [value, bottom],
        [value, top],
      ],
      value === 0 ? AXIS : GRID,
    );
    pen.label([value, bottom], text, { offset: [0, 11], kind: "tick" });
  }
  for (const { value, text } of ticks(limits[1], clip.height)) {
    pen.line(
      [
        [left, value],
        [right, value],
      ],
      value === 0 ? AXIS : GRID,
    );
    pen.label([left, value], text, { offset: [-4, 0], anchor: "end", kind: "tick" });
  }
  pen.label([(left + right) / 2, bottom], xLabel, { offset: [0, 27], kind: "formula" });
  pen.label([left, (bottom + top) / 2], yLabel, { offset: [-30, 0], turn: -90, kind: "formula" });
}

/**
 * Cartesian axes, whose points are [x, y]. `limits()` returns [[left, right], [bottom, top]].
 * With `equal`, a unit is as long on one axis as on the other.
 */
export function plane({ limits, labels, equal = false }) {
  return {
    fit: (width, height) => fitPlane(limits(), equal, width, height),
    draw: (pen) => drawPlane(pen, labels),
    indent: PLANE_MARGIN.left - PLANE_MARGIN.right,
  };
}

function fitTernary(width, height, floor) {
  const room = height - TERNARY_MARGIN.top - TERNARY_MARGIN.bottom;
  const side = Math.max(Math.min(width - 2 * TERNARY_MARGIN.side, room / TRIANGLE_HEIGHT), 1);
  const rise = side * TRIANGLE_HEIGHT;
  const [left, base] = [(width - side) / 2, TERNARY_MARGIN.top + (room + rise) / 2];
  const corners = [
    [left, base],
    [left + side, base],
    [left + side / 2, base - rise],
  ];
  return {
    clip: { x: 0, y: 0, width, height },
    toPixel: (parts) => combineRows(corners, parts),
    fromPixel([pixelX, pixelY]) {
      const third = (base - pixelY) / rise;
      const second = (pixelX - left) / side - third / 2;
      return nearestInSimplex([1 - second - third, second, third], floor);
    },
    holds: (parts) => parts.every((part) => part >= 0),
  };
}

function drawTernary(pen, names) {
  const corners = range(3).map((k) => oneHot(k, 3));
  pen.region(corners, { ...GRID, fill: 0.2 });
  for (const k of range(3)) {
    const others = corners.filter((_, other) => other !== k);
    for (const level of [0.2, 0.4, 0.6, 0.8]) {
      pen.line(
        others.map((other) => combineRows([corners[k], other], [level, 1 - level])),
        GRID,
      );
    }
  }
  pen.region(corners, { ...AXIS, fill: 0 });
  pen.label(corners[0], names[0], { color: color(0), offset: [-5, 15], anchor: "start" });
  pen.label(corners[1], names[1], { color: color(1), offset: [5, 15], anchor: "end" });
  pen.label(corners[2], names[2], { color: color(2), offset: [0, -13] });
}

/**
 * The simplex, whose points are three parts that sum to 1. `names()` label the corners: bottom
 * left, bottom right and top. Handles keep each part at `floor` or more. By default they stop just
 * short of the edges, so their logs are finite.
 */
export function ternary({ names, floor = SMALLEST_PART }) {
  return {
    fit: (width, height) => fitTernary(width, height, floor),
    draw: (pen) => drawTernary(pen, names()),
  };
}
