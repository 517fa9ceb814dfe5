// Labels to flip, and two regressions on their ILR targets. The first class has the positive one.

import { STUDENT_WIDTH_IN_EDGES } from "../../models/_losses.py";
import { FLAT } from "../_two_classes.py";
import { addButton, addKey, addReset } from "../drawing/controls.js";
import { GREY, INK, color, formatNumber } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane } from "../drawing/frames.js";
import { dot, ilr, linspace, range } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { addPicker } from "../drawing/picker.js";
import { bumps, fitBoth } from "./robust.js";

const GAMMA = 0.1;
const [HALF_EDGE] = ilr([1 - GAMMA / 2, GAMMA / 2]);
const TARGETS = [HALF_EDGE, -HALF_EDGE];
const C = STUDENT_WIDTH_IN_EDGES * 2 * HALF_EDGE;
const REACH = 3.5;
const MARGIN = 0.03;
const SQUARED = {
  key: "squared",
  name: "Squared error",
  glyph: "╍╍",
  color: color(3),
  dashed: true,
};
const STUDENT = { key: "student", name: "Student-t", glyph: "━━", color: color(2) };

/** The left end and the length of the feature's range, which is widened if it is one point. */
function extent(feature) {
  const [low, high] = [Math.min, Math.max].map((pick) => feature.reduce((a, b) => pick(a, b)));
  const size = Math.max(1, Math.abs(low));
  return high - low > FLAT * size ? [low, high - low] : [low - size / 2, size];
}

function solve(feature, targets, flipped) {
  // Python sends traits one at a time, so their lengths may differ for a moment.
  const rows = range(Math.min(feature.length, targets.length));
  const [left, length] = extent(feature);
  const design = rows.map((i) => bumps((feature[i] - left) / length));
  const flips = new Set(flipped);
  const labels = rows.map((i) => targets[i] ^ flips.has(i));
  const y = labels.map((label) => TARGETS[label]);
  const { weights, ...thetas } = fitBoth(design, y, C);
  const summarise = (theta) => {
    const means = design.map((row) => dot(row, theta));
    return {
      means,
      curve: linspace(0, 1, 121).map((u) => [left + u * length, dot(bumps(u), theta)]),
      correct: rows.filter((i) => Number(means[i] < 0) === targets[i]).length,
    };
  };
  return {
    rows,
    labels,
    weights,
    flips: rows.filter((i) => flips.has(i)),
    points: rows.map((i) => [feature[i], y[i]]),
    span: [left - MARGIN * length, left + (1 + MARGIN) * length],
    squared: summarise(thetas.squared),
    student: summarise(thetas.student),
  };
}

function flip(figure, row) {
  const flips = new Set(figure.get("flipped"));
  if (!flips.delete(row)) flips.add(row);
  figure.set({ flipped: [...flips].sort((a, b) => a - b) });
}

const forEachFit = (say) => [SQUARED, STUDENT].map((fit) => ({ ...fit, text: () => say(fit) }));
const column = (x, from, to) => [from, to].map((y) => [x, y]);
const score = (solution, { key, name }) =>
  `${name}: ${solution[key].correct} of ${solution.rows.length} original labels right`;

function describeRow({ labels, flips, weights }, row, names) {
  const label = `${flips.includes(row) ? "flipped to " : ""}${names[labels[row]]}`;
  return `Row ${row + 1}, ${label}: weight w = ${formatNumber(weights[row])}`;
}

function drawFits(pen, solution) {
  const { points, labels, flips } = solution;
  const moved = flips.map((row) => points[row]);
  const trails = moved.map(([x, y]) => column(x, -y, y));
  const origins = trails.map(([origin]) => origin);
  const rings = moved.map(() => 7.5);
  pen.lines(trails, { color: GREY, width: 1, opacity: 0.5 });
  pen.dots(origins, { color: GREY, radius: 2 });
  for (const fit of [SQUARED, STUDENT]) pen.line(solution[fit.key].curve, { ...fit, width: 2.2 });
  for (const k of range(2)) {
    const members = points.filter((_, row) => labels[row] === k);
    pen.marks(members, k, { radius: 4, opacity: 1 });
  }
  pen.circles(moved, rings, { width: 1.2, fill: 0 });
}

function drawWeights(pen, { points, labels, weights, rows }) {
  for (const k of range(2)) {
    const tops = rows.filter((i) => labels[i] === k).map((i) => [points[i][0], weights[i]]);
    const stems = tops.map(([x, weight]) => column(x, 0, weight));
    pen.lines(stems, { color: color(k), width: 2, opacity: 0.5 });
    pen.marks(tops, k, { opacity: 1 });
  }
}

export default defineFigure("Flipped labels, and two fits that respond to them", (figure) => {
  const dependsOn = ["feature", "targets", "flipped"];
  const solution = figure.derived(dependsOn, solve);
  const names = () => figure.get("names");
  const scores = () => [SQUARED, STUDENT].map((fit) => score(solution(), fit)).join(". ");
  const addStrip = (symbol, heights, options) => {
    const frame = plane({ limits: () => [solution().span, heights], labels: ["x", symbol] });
    return addPanel(figure, frame, { ...options, wide: true });
  };
  const fits = addStrip("ILR target y", [-REACH, REACH], {
    title: figure.isStill ? "Rows at their targets, and two fits" : "Click a row to flip its label",
    description: "Rows of two classes at their targets, with a squared and a Student-t fit.",
    height: 250,
  });
  const weights = addStrip("w", [0, 1.15], {
    title: "Each row's weight in the Student-t fit",
    description: "A stem for each row, which is short where the row is far from the fit.",
    height: 115,
  });
  const chosen = addPicker(fits, {
    label: "The rows. Choose one with the arrow keys, and flip its label with Enter or Space.",
    points: () => solution().points,
    first: figure.get("flipped")[0],
    press: (row) => flip(figure, row),
    describe: (row) => `${describeRow(solution(), row, names())}. ${scores()}.`,
  });
  const highlight = (pen) =>
    pen.line(column(solution().points[chosen()][0], -REACH, REACH), { width: 14, opacity: 0.09 });
  for (const panel of [fits, weights]) panel.layer(highlight);
  fits.layer((pen) => drawFits(pen, solution()), { dependsOn });
  weights.layer((pen) => drawWeights(pen, solution()), { dependsOn });

  addKey(fits, [
    ...["●", "▲"].map((glyph, k) => ({ glyph, color: color(k), text: () => names()[k] })),
    { glyph: "◯", color: INK, text: () => `flipped (${solution().flips.length})` },
  ]);
  addKey(
    fits,
    forEachFit((fit) => score(solution(), fit)),
  );
  const chosenRow = () => describeRow(solution(), chosen(), names());
  const mean = ({ key, name }) => `${name}: μ = ${formatNumber(solution()[key].means[chosen()])}`;
  addKey(weights, [{ glyph: "▮", color: "var(--sbf-frame)", text: chosenRow }]);
  addKey(weights, forEachFit(mean));
  addButton(figure, "Clear flips", () => figure.set({ flipped: [] }));
  addReset(figure, ["flipped"]);
  return () =>
    `${solution().rows.length} rows of ${names().join(" and ")} at their ILR targets, with ` +
    `${solution().flips.length} flipped. The squared-error fit gets ` +
    `${solution().squared.correct} original labels right, and the Student-t fit ` +
    `${solution().student.correct}. Below is each row's weight in the latter.`;
});
