// A partition drawn as a tree, with one fork to a level, beside the data on each fork's balance.

import { addKey, addReadout, addReset } from "../drawing/controls.js";
import { GREY, color, formatNumber } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { AXIS, GRID, ticks } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { add, argmax, clamp, clr, dot, range, scale, subtract, sum } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { subscripted } from "../drawing/tracks.js";
import { freeGaps, layoutOf, side, signsOf, weightsOf } from "./partition.js";
import { withCutAt, withPartAt } from "./partition.js";

const [PLUS, MINUS, DATA] = [color(0), color(1), color(2)];
const [LEVEL_HEIGHT, FOOT_HEIGHT, LETTER_WIDTH] = [38, 52, 9.5];
const GOLDEN = (Math.sqrt(5) - 1) / 2;

const meanSquare = (values) => dot(values, values) / values.length;
function percent(share) {
  const rounded = Math.round(100 * share);
  if (rounded === 0 && share > 1e-12) return "<1%";
  return rounded === 100 && share < 1 - 1e-12 ? ">99%" : `${rounded}%`;
}

function shortened(text, pixels) {
  const [letters, room] = [[...text], Math.max(Math.floor(pixels / LETTER_WIDTH), 3)];
  return letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : text;
}

/** Add a panel whose points are [x, level], with `limits()` on x and margins in pixels. */
function addLevels(figure, { limits, margins: [left, right], draw, ...options }) {
  const fit = (width, height) => {
    const [low, high] = limits();
    const length = Math.max(width - left - right, 1);
    const unit = length / (high - low);
    return {
      length,
      unit,
      clip: { x: 0, y: 0, width, height },
      toPixel: ([x, level]) => [left + (x - low) * unit, (level + 0.7) * LEVEL_HEIGHT],
      fromPixel: ([x]) => [low + (x - left) / unit],
      holds: () => true,
    };
  };
  const height = figure.get("signs").length * LEVEL_HEIGHT + FOOT_HEIGHT;
  const panel = addPanel(figure, { fit, draw }, { height, ...options });
  panel.stage.style.maxHeight = "none";
  return panel;
}

/** What the figure shows, from its traits. */
function readingOf(figure) {
  const centred = figure.derived(["data"], (rows) => {
    const logs = rows.map(clr);
    const mean = scale(logs.reduce(add), 1 / logs.length);
    return logs.map((z) => subtract(z, mean));
  });
  const signs = () => figure.get("signs");
  const balance = (a) => {
    const weights = weightsOf(signs()[a]);
    return centred().map((z) => dot(weights, z));
  };
  const total = () => sum(signs().map((_, a) => meanSquare(balance(a))));
  const layout = figure.derived(["signs"], layoutOf);
  const inOrder = (a, sign) => layout().order.filter((k) => signs()[a][k] === sign);
  const named = (a, sign) => inOrder(a, sign).map((k) => figure.get("names")[k]);
  const share = (a) => (total() > 1e-20 ? meanSquare(balance(a)) / total() : 0);
  const describe = (a) =>
    `${named(a, 1).join(", ")} against ${named(a, -1).join(", ")} has ${percent(share(a))}`;
  return {
    balance,
    total,
    share,
    named,
    layout,
    rows: range(signs().length),
    // No balance of any tree is longer than the CLR, so the scale never changes with an edit.
    reach: () => centred().reduce((far, z) => Math.max(far, Math.hypot(...z)), 1e-3),
    describe: () => `Of the variance, ${signs().map((_, a) => describe(a)).join("; ")}.`,
  };
}

function drawTree(pen, figure, { order, cuts }) {
  const [signs, foot] = [figure.get("signs"), cuts.length - 0.2];
  const fork = (a) => [cuts[a] + 0.5, a];
  signs.forEach((row, a) => {
    for (const sign of [1, -1]) {
      const [k] = side(row, sign);
      const child = signs.findIndex((later, b) => b > a && later[k] !== 0);
      const end = child < 0 ? [order.indexOf(k), foot] : fork(child);
      pen.line([fork(a), [end[0], a], end], { color: sign > 0 ? PLUS : MINUS, width: 2 });
    }
  });
  cuts.forEach((_, a) => {
    pen.label(fork(a), subscripted("y", a), { offset: [0, 17], kind: "formula" });
  });
  order.forEach((k, place) => {
    pen.label([place, foot], shortened(figure.get("names")[k], pen.view.unit), { offset: [0, 21] });
  });
}

function addTree(figure, { layout, rows, describe }) {
  const last = rows.length;
  const panel = addLevels(figure, {
    title: "The partition",
    description: "A tree. Each fork splits a group of parts into a plus side and a minus side.",
    limits: () => [-0.5, last + 0.5],
    margins: [0, 0],
    draw: (pen) => drawTree(pen, figure, layout()),
  });
  const edit = (edited) => {
    const signs = signsOf(edited);
    if (String(signs) !== String(figure.get("signs"))) figure.set({ signs });
  };
  // The last fork has only one gap left to it.
  for (const a of rows.slice(0, -1)) {
    const cutAt = (choose) => {
      const gaps = freeGaps(layout(), a);
      edit(withCutAt(layout(), a, gaps[clamp(choose(gaps), 0, gaps.length - 1)]));
    };
    addHandle(panel, {
      label: `Fork ${a + 1}`,
      at: () => [layout().cuts[a] + 0.5, a],
      moveTo: ([x]) => cutAt((gaps) => argmax(gaps.map((gap) => -Math.abs(gap + 0.5 - x)))),
      stepBy: (way) => cutAt((gaps) => gaps.indexOf(layout().cuts[a]) + way),
      describe,
    });
  }
  for (const k of range(last + 1)) {
    const place = () => layout().order.indexOf(k);
    const putAt = (x) => edit(withPartAt(layout(), k, clamp(Math.round(x), 0, last)));
    addHandle(panel, {
      label: `Part ${k + 1}, ${figure.get("names")[k]}`,
      at: () => [place(), last - 0.2],
      moveTo: ([x]) => putAt(x),
      stepBy: (way) => putAt(place() + way),
      describe,
    });
  }
  addKey(panel, [
    { glyph: "━", color: PLUS, text: () => "plus side" },
    { glyph: "━", color: MINUS, text: () => "minus side" },
  ]);
}

function drawBalances(pen, { rows, reach, named, share }) {
  const [low, high, foot] = [-reach(), reach(), rows.length - 0.45];
  for (const { value, text } of ticks([low, high], pen.view.length)) {
    const stubs = rows.map((a) => [a - 0.2, a + 0.2].map((level) => [value, level]));
    pen.lines(stubs, AXIS);
    pen.label([value, foot], text, { offset: [0, 3], kind: "tick" });
  }
  pen.label([0, foot], "each row's balance, less the mean", { offset: [0, 25], kind: "tick" });
  for (const a of rows) {
    const list = (sign) => shortened(named(a, sign).join(" "), pen.view.length / 2 + 16);
    pen.line([low, high].map((end) => [end, a]), GRID);
    pen.label([low, a], subscripted("y", a), { offset: [-8, 0], anchor: "end", kind: "formula" });
    pen.label([0, a], list(1), { color: PLUS, offset: [-8, -17], anchor: "end" });
    pen.label([0, a], "/", { color: GREY, offset: [0, -17] });
    pen.label([0, a], list(-1), { color: MINUS, offset: [8, -17], anchor: "start" });
    pen.label([high, a], percent(share(a)), { offset: [46, 0], anchor: "end" });
  }
}

function addBalances(figure, reading) {
  const panel = addLevels(figure, {
    title: "Balances, and shares of variance",
    description: "For each fork, the rows as dots along its balance. All have the same scale.",
    limits: () => [-reading.reach(), reading.reach()],
    margins: [28, 48],
    draw: (pen) => drawBalances(pen, reading),
  });
  const spread = (a) => (y, i) => [y, a + 0.34 * (((i * GOLDEN) % 1) - 0.5)];
  panel.layer((pen) => {
    const points = reading.rows.flatMap((a) => reading.balance(a).map(spread(a)));
    pen.dots(points, { color: DATA, radius: 1.6, opacity: 0.8 });
  });
  addReadout(panel, "total variance", () => formatNumber(reading.total(), 3));
}

export default defineFigure("A partition of the parts, and its balances", (figure) => {
  const reading = readingOf(figure);
  addTree(figure, reading);
  addBalances(figure, reading);
  addReset(figure, ["signs"]);
  return () => `A tree of parts, beside the data on each fork's balance. ${reading.describe()}`;
});
