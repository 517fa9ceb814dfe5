// The same three clouds of points, classified by least squares and by softmax regression.

import { addBars, addReset } from "../drawing/controls.js";
import { GREY, color, formatNamed, formatVector } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { add, argmax, clamp, clipPolygon, dot, range, scale, subtract } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { normalSample } from "../drawing/sample.js";
import { FARTHEST_CENTRE } from "./__init__.py";
import { fitLeastSquares, fitSoftmax } from "./classifiers.js";

const CLASSES = range(3);
const [CLOUD_SIZE, CLOUD_SPREAD] = [40, 0.6];
const REACH = FARTHEST_CENTRE + 1;
const OFFSETS = normalSample(3 * CLOUD_SIZE).map((point) => scale(point, CLOUD_SPREAD));
const SQUARE = [
  [-REACH, -REACH],
  [REACH, -REACH],
  [REACH, REACH],
  [-REACH, REACH],
];
const MODELS = [
  { title: "Least squares", fit: fitLeastSquares },
  { title: "Softmax", fit: fitSoftmax },
];

const cloud = (centres, k) =>
  OFFSETS.slice(k * CLOUD_SIZE, (k + 1) * CLOUD_SIZE).map((offset) => add(centres[k], offset));
const rowsAround = (centres) =>
  CLASSES.flatMap((label) => cloud(centres, label).map((point) => ({ x: [...point, 1], label })));
const logit = (weights, point) => dot(weights, [...point, 1]);

function regionWon(weights, k) {
  const leads = weights.filter((_, rival) => rival !== k).map((row) => subtract(weights[k], row));
  return leads.reduce((region, lead) => clipPolygon(region, (at) => logit(lead, at)), SQUARE);
}

function accuracy(weights, points, k) {
  const isRight = (point) => argmax(weights.map((row) => logit(row, point))) === k;
  return points.filter(isRight).length / points.length;
}

function addModel(figure, { title, fit }) {
  const limits = () => range(2).map(() => [-REACH, REACH]);
  const panel = addPanel(figure, plane({ limits, labels: ["x₁", "x₂"], equal: true }), {
    title,
    description: "Three clouds of points, over the regions in which each class is predicted.",
    paired: true,
  });
  const centres = () => figure.get("centres");
  const weights = figure.derived(["centres"], (centres) => fit(rowsAround(centres)));
  const accuracies = () => CLASSES.map((k) => accuracy(weights(), cloud(centres(), k), k));
  const moveCentre = (k, point) => {
    const moved = point.map((value) => clamp(value, -FARTHEST_CENTRE, FARTHEST_CENTRE));
    figure.set({ centres: centres().map((centre, other) => (other === k ? moved : centre)) });
  };

  panel.layer((pen) => {
    const regions = CLASSES.map((k) => regionWon(weights(), k));
    const radius = clamp(pen.view.clip.width / 110, 1.5, 2.5);
    for (const k of CLASSES) pen.region(regions[k], { color: color(k), width: 0, fill: 0.17 });
    for (const k of CLASSES) pen.region(regions[k], { color: GREY, width: 1, fill: 0 });
    for (const k of CLASSES) pen.marks(cloud(centres(), k), k, { radius });
  });
  for (const k of CLASSES) {
    addHandle(panel, {
      label: `${title}: the centre of class ${k + 1}`,
      at: () => centres()[k],
      moveTo: (point) => moveCentre(k, point),
      describe: () =>
        `Centre ${formatVector(centres()[k])}, accuracy ${formatVector(accuracies())}`,
    });
  }
  addBars(panel, {
    title: "Accuracy in each class",
    names: () => figure.get("names"),
    values: accuracies,
    full: () => 1,
  });
  return () => `${title} has the accuracies ${formatNamed(figure.get("names"), accuracies())}.`;
}

export default defineFigure("Least squares and softmax regression on three classes", (figure) => {
  const scores = MODELS.map((model) => addModel(figure, model));
  addReset(figure, ["centres"]);
  return () =>
    "Three clouds of points, over two models' decision regions. " +
    scores.map((score) => score()).join(" ");
});
