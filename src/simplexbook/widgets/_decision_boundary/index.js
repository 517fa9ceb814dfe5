// A logistic model's boundary over two features. The traits are in the data's own units; θ, the
// intercept and then two weights, is the same model in standardised features.

import { addButton, addKey, addReadout, addReset, addSlider } from "../drawing/controls.js";
import { GREY, color, formatNumber } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { gradient, loglik, residual, spread, toRows } from "../drawing/logistic.js";
import { add, clipPolygon, distance, dot, range, scale, subtract } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";

const SHALLOWEST = 0.2;
const STEEPNESS = { limits: [SHALLOWEST, 20], step: 0.1, digits: 1 };
// The curvature is at most n/2 in two standardised features, so a step of 4/n never goes downhill.
const STEP_PER_ROW = 4;
const FULL_RING = 11;
// The ring of a smaller residual would be hidden by its point.
const SMALLEST_RESIDUAL = 0.04;
const SMALLEST_GAP = 0.1;

function measure(features) {
  const columns = range(2).map((d) => features.map((row) => row[d]));
  const spreads = columns.map(spread);
  const limits = columns.map((column, d) => [
    column.reduce((a, b) => Math.min(a, b)) - 0.4 * spreads[d].deviation,
    column.reduce((a, b) => Math.max(a, b)) + 0.4 * spreads[d].deviation,
  ]);
  const [means, deviations] = ["mean", "deviation"].map((key) => spreads.map((of) => of[key]));
  const standardise = (point) => point.map((u, d) => (u - means[d]) / deviations[d]);
  const restore = (point) => point.map((u, d) => means[d] + u * deviations[d]);
  const corners = [0, 1, 3, 2].map((k) => [limits[0][k % 2], limits[1][k >> 1]]);
  const standardised = features.map(standardise);
  return { limits, corners, means, deviations, standardise, restore, standardised };
}

function linearModel(figure) {
  const data = figure.derived(["features"], measure);
  const logit = (point) => figure.get("intercept") + dot(figure.get("coef"), point);
  const weights = () => figure.get("coef").map((weight, d) => weight * data().deviations[d]);
  return {
    data,
    logit,
    rows: figure.derived(["features", "targets"], (_, p) => toRows(data().standardised, p)),
    theta: () => [logit(data().means), ...weights()],
    steepness: () => Math.hypot(...weights()),
    setTheta([offset, ...slopes]) {
      const coef = slopes.map((slope, d) => slope / data().deviations[d]);
      figure.set({ coef, intercept: offset - dot(coef, data().means) });
    },
  };
}

/** θ scaled to a steepness of 1. A model with no boundary is lent an upright one. */
const unitTheta = (model) =>
  model.steepness() > 1e-9 ? scale(model.theta(), 1 / model.steepness()) : [0, 1, 0];

/** Two standardised points on the boundary, in sight if it is, with class 1 on their right. */
function pointsOnBoundary(model) {
  const [offset, ...normal] = unitTheta(model);
  const [foot, along] = [scale(normal, -offset), [-normal[1], normal[0]]];
  const { corners, standardise } = model.data();
  const height = (point) => offset + dot(normal, point);
  const places = clipPolygon(corners.map(standardise), height)
    .filter((point) => Math.abs(height(point)) < 1e-9)
    .map((point) => dot(point, along));
  const [first, last] = places.length > 1 ? [Math.min(...places), Math.max(...places)] : [-1, 1];
  return [0.15, 0.85].map((part) => add(foot, scale(along, first + part * (last - first))));
}

function addPivots(panel, model, describe) {
  let dragged;
  const state = () => JSON.stringify([model.theta(), model.data().limits]);
  const pivots = () => (dragged?.state === state() ? dragged.pivots : pointsOnBoundary(model));
  const moveTo = (k, point) => {
    const [from, to] = pivots().with(k, model.data().standardise(point));
    if (distance(from, to) < SMALLEST_GAP) return;
    const [right, up] = subtract(to, from);
    const steepness = Math.max(model.steepness(), SHALLOWEST);
    const weights = scale([up, -right], steepness / distance(from, to));
    model.setTheta([-dot(weights, from), ...weights]);
    dragged = { state: state(), pivots: [from, to] };
  };
  for (const k of range(2)) {
    addHandle(panel, {
      label: `Point ${k + 1} on the boundary`,
      at: () => model.data().restore(pivots()[k]),
      moveTo: (point) => moveTo(k, point),
      describe,
    });
  }
}

function drawSides(pen, model) {
  const side = (sign, level) =>
    clipPolygon(model.data().corners, (point) => sign * model.logit(point) - level);
  [-1, 1].forEach((sign, k) => {
    for (const q of [0.5, 0.75, 0.9]) {
      pen.region(side(sign, Math.log(q / (1 - q))), { color: color(k), width: 0, fill: 0.04 });
    }
  });
}

function drawBoundary(pen, model) {
  if (model.steepness() <= 1e-9) return;
  const [from, to] = pointsOnBoundary(model);
  const ends = [-1, 2].map((part) => add(from, scale(subtract(to, from), part)));
  pen.line(ends.map(model.data().restore), { width: 2 });
}

function drawResiduals(pen, model) {
  const [rows, theta] = [model.rows(), model.theta()];
  const largest = FULL_RING * Math.min(1, Math.sqrt(pen.view.clip.width / 600));
  for (const k of range(2)) {
    const pulling = rows
      .filter(({ p }) => p === k)
      .map((row) => ({ at: row.x.slice(1), size: Math.abs(residual(row, theta)) }))
      .filter(({ size }) => size > SMALLEST_RESIDUAL);
    pen.circles(
      pulling.map(({ at }) => model.data().restore(at)),
      pulling.map(({ size }) => largest * Math.sqrt(size)),
      { color: color(k), width: 1, opacity: 0.55, fill: 0.14 },
    );
  }
}

function drawRows(pen, features, targets) {
  const ofClass = (k) => features.filter((_, i) => targets[i] === k);
  for (const k of range(2)) pen.marks(ofClass(k), k, { radius: 2.3, opacity: 0.95 });
}

function climb(model, steps) {
  const rows = model.rows();
  const step = (theta) => add(theta, scale(gradient(rows, theta), STEP_PER_ROW / rows.length));
  model.setTheta(range(steps).reduce(step, model.theta()));
}

function addControls(figure, model, describe) {
  addSlider(figure, {
    label: "Steepness",
    ...STEEPNESS,
    read: model.steepness,
    write: (steepness) => model.setTheta(scale(unitTheta(model), steepness)),
  });
  for (const steps of [1, 100]) {
    addButton(figure, steps === 1 ? "Take a step" : `Take ${steps} steps`, () => {
      climb(model, steps);
      figure.announce(describe());
    });
  }
  addReset(figure, ["coef", "intercept"]);
}

function addNumbers(panel, model, height) {
  const name = (k) => `${panel.figure.get("names")[k]} (p = ${k})`;
  addKey(panel, [
    ...["●", "▲"].map((glyph, k) => ({ glyph, color: color(k), text: () => name(k) })),
    { glyph: "◯", color: GREY, text: () => "area shows the size of p − q" },
  ]);
  addReadout(panel, "ℓ", height);
  addReadout(panel, "misclassified", () => {
    const [rows, theta] = [model.rows(), model.theta()];
    return `${rows.filter(({ x, p }) => Number(dot(x, theta) > 0) !== p).length} of ${rows.length}`;
  });
}

export default defineFigure("A decision boundary to drag over two classes", (figure) => {
  const model = linearModel(figure);
  const limits = () => model.data().limits;
  const axes = () => plane({ limits, labels: figure.get("axis_labels") });
  const frame = { ...axes(), draw: (pen) => axes().draw(pen) };
  const panel = addPanel(figure, frame, {
    title: "The boundary, where q = ½",
    description: "Two classes of points and a line. Points on the wrong side have large rings.",
    aspect: 1.4,
  });
  const height = () => formatNumber(loglik(model.rows(), model.theta()));
  const describe = () => `ℓ = ${height()}`;
  panel.layer((pen) => {
    drawSides(pen, model);
    drawResiduals(pen, model);
  });
  panel.layer((pen) => drawRows(pen, figure.get("features"), figure.get("targets")), {
    dependsOn: ["features", "targets"],
  });
  panel.layer((pen) => drawBoundary(pen, model));
  addPivots(panel, model, describe);
  addNumbers(panel, model, height);
  addControls(figure, model, describe);
  return () =>
    `A straight boundary over ${model.rows().length} points of ` +
    `${figure.get("names").join(" and ")}, with log-likelihood ${height()}. Each point has a ` +
    "ring that shows its residual, and the rings are largest on the wrong side of the line.";
});
