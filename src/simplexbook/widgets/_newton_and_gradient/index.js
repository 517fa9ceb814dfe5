// Two ways up the log-likelihood of a logistic regression, whose θ is [intercept, slope].

import { addKey, addReadout, addReset, addSlider } from "../drawing/controls.js";
import { GREY, INK, color, formatNumber, formatVector } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { levelLines, sampleCells } from "../drawing/level_lines.js";
import { curvature, gradient, loglik, spread, toRows } from "../drawing/logistic.js";
import { add, distance, oneHot, range, scale, solver, subtract } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { LARGEST_STEP } from "./__init__.py";

const STEPS = 20;
const TOLERANCE = 0.001;
const LOST = 1e6;
const FRAMING_PENALTY = 0.1;
const GRID_CELLS = 64;
const CONTOURS = 10;
const LONGEST_LINE = 2000;

/** Newton's step, or nothing where the Hessian has no inverse. */
function newtonStep(rows, theta, penalty = 0) {
  const matrix = curvature(rows, theta).map((row, d) => add(row, scale(oneHot(d, 2), penalty)));
  const [[a, b], [, c]] = matrix;
  if (!(a * c - b * b > 1e-12 * a * c)) return undefined;
  return solver(matrix)(subtract(gradient(rows, theta), scale(theta, penalty)));
}

/** Up to STEPS steps, which end early at a point that `isDone`, or at a step that is lost. */
function walk(start, stepFrom, isDone = () => false) {
  const path = [start];
  while (path.length <= STEPS && !isDone(path.at(-1))) {
    const step = stepFrom(path.at(-1));
    if (!step?.every((u) => Math.abs(u) < 1e100)) break;
    path.push(add(path.at(-1), step));
  }
  return path;
}

/** Axes around the origin and a lightly penalised fit, which exists for any data. */
function limitsFor(feature, targets) {
  const { mean, deviation } = spread(feature);
  const standardised = feature.map((u) => [(u - mean) / deviation]);
  const rows = toRows(standardised, targets);
  const [offset, slope] = walk([0, 0], (at) => newtonStep(rows, at, FRAMING_PENALTY)).at(-1);
  return [offset - (slope * mean) / deviation, slope / deviation].map((value, d) => {
    const margin = Math.abs(value) / 2 + 2 / [1, deviation][d];
    return [Math.min(value, 0) - margin, Math.max(value, 0) + margin];
  });
}

function findSummit(rows) {
  const at = walk([0, 0], (theta) => newtonStep(rows, theta)).at(-1);
  const next = newtonStep(rows, at);
  const hasSettled = next && Math.hypot(...next) < 1e-6 * (1 + Math.hypot(...at));
  return hasSettled ? { at, height: loglik(rows, at) } : undefined;
}

/** The hill that the data make. Each contour lies twice as far below the top as the last. */
function survey(feature, targets) {
  const features = feature.map((u) => [u]);
  const rows = toRows(features, targets);
  const [limits, summit] = [limitsFor(feature, targets), findSummit(rows)];
  const depth = (theta) => Math.sqrt(Math.max((summit?.height ?? 0) - loglik(rows, theta), 0));
  const cells = sampleCells(depth, limits, GRID_CELLS);
  const levels = range(CONTOURS).map((k) => Math.sqrt((rows.length / 200) * 2 ** k));
  return { rows, limits, summit, contours: levels.flatMap((level) => levelLines(cells, level)) };
}

function climb({ rows, summit }, start, stepFrom) {
  const opening = loglik(rows, start);
  const isAtTop = (height) => summit && summit.height - height < TOLERANCE;
  const isOver = (height) => isAtTop(height) || height < Math.min(opening, -LOST);
  const path = walk(start, stepFrom, (theta) => isOver(loglik(rows, theta)));
  const [height, steps] = [loglik(rows, path.at(-1)), path.length - 1];
  const after = `after ${steps} ${steps === 1 ? "step" : "steps"}`;
  const shown = height < -LOST ? "ℓ below −1,000,000" : `ℓ = ${formatNumber(height)}`;
  const verdict = () => {
    if (isAtTop(height)) return "at the top, ";
    if (height < opening) return "overshoots, ";
    return steps < STEPS ? "stuck, " : "";
  };
  return { path, outcome: `${verdict()}${shown} ${after}` };
}

/** Draw a path as far as its first leap into the distance. */
function drawPath(pen, path, k) {
  const lengths = path.map((at) => distance(pen.view.toPixel(at), pen.view.toPixel(path[0])));
  const leap = lengths.findIndex((length) => length > LONGEST_LINE);
  const near = leap < 0 ? path : path.slice(0, leap);
  const shortened = () =>
    add(near.at(-1), scale(subtract(path[leap], near.at(-1)), LONGEST_LINE / lengths[leap]));
  pen.line(leap < 0 ? near : [...near, shortened()], { color: color(k), width: 1.8 });
  pen.marks(near.slice(1), k, { radius: 3 + k / 2, opacity: 1 });
}

function drawHill(pen, { contours, summit }) {
  pen.lines(contours, { color: GREY, width: 1, opacity: 0.7 });
  if (summit) pen.circles([summit.at], [8], { width: 1.5, fill: 0 });
}

export default defineFigure("Gradient ascent against Newton's method", (figure) => {
  const data = ["feature", "targets"];
  const hill = figure.derived(data, survey);
  const climbs = figure.derived(["start", "step_size", ...data], (start, stepSize) => [
    climb(hill(), start, (theta) => scale(gradient(hill().rows, theta), stepSize)),
    climb(hill(), start, (theta) => newtonStep(hill().rows, theta)),
  ]);
  const report = (k) => `${["Gradient ascent", "Newton's method"][k]}: ${climbs()[k].outcome}`;
  const start = () => figure.get("start");
  const frame = plane({ limits: () => hill().limits, labels: ["intercept θ₁", "slope θ₂"] });
  const panel = addPanel(figure, frame, {
    title: "Contours of ℓ",
    description: "Contours of the log-likelihood, and two paths that leave the same start.",
    aspect: 1.4,
  });
  panel.layer((pen) => drawHill(pen, hill()), { dependsOn: data });
  panel.layer((pen) => {
    for (const k of [1, 0]) drawPath(pen, climbs()[k].path, k);
    pen.label(start(), "start", { offset: [0, 19] });
  });
  addHandle(panel, {
    label: "The start",
    at: start,
    moveTo: (point) => figure.set({ start: point }),
    describe: () => `${report(0)}. ${report(1)}.`,
    wholePanel: true,
  });
  addReadout(panel, "start", () => formatVector(start()));
  const top = ({ summit }) =>
    summit ? `The top: ℓ = ${formatNumber(summit.height)}` : "These data have no single top";
  addKey(panel, [{ glyph: "◯", color: INK, text: () => top(hill()) }]);
  ["●", "▲"].forEach((glyph, k) =>
    addKey(panel, [{ glyph, color: color(k), text: () => report(k) }]),
  );
  const stepSizes = { limits: [0, LARGEST_STEP], step: 0.005, digits: 3 };
  addSlider(figure, { label: "Learning rate", trait: "step_size", ...stepSizes });
  addReset(figure, ["start", "step_size"]);
  return () =>
    "Contours of the log-likelihood over the intercept and the slope, with two paths from " +
    `${formatVector(start())}. The learning rate is ${figure.get("step_size")}. ` +
    `${report(0)}. ${report(1)}.`;
});
