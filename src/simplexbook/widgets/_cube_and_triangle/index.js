// The same three logits through three sigmoids, into a cube, and through softmax, into a triangle.

import { addBars, addReadout, addReset } from "../drawing/controls.js";
import { GREY, color, formatChance, formatChances, formatNumber, formatVector } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { ternary } from "../drawing/frames.js";
import { addLogits } from "../drawing/logits.js";
import { argmax, oneHot, range, sigmoid, softmax, sum } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { addTurntable, space } from "../drawing/space.js";
import { subscripted } from "../drawing/tracks.js";

const CLASSES = range(3);
const CORNERS = range(8).map((bits) => CLASSES.map((k) => (bits >> k) & 1));
const EDGES = range(8).flatMap((from) =>
  CLASSES.filter((k) => !CORNERS[from][k]).map((k) => [from, from + 2 ** k]),
);
const ONE_HOT = CLASSES.map((k) => oneHot(k, 3));
const LAYOUT = { aspect: 1, paired: true };

function labelSet(corner) {
  const members = CLASSES.filter((k) => corner[k]).map((k) => k + 1);
  return members.length ? `{${members.join(",")}}` : "none";
}

function drawCube(pen) {
  const farthest = argmax(CORNERS.map((corner) => -pen.view.nearness(corner)));
  pen.region(ONE_HOT, { color: GREY, width: 0, fill: 0.15 });
  pen.label([0.22, 0.33, 0.45], "total 1", { kind: "tick" });
  for (const edge of EDGES) {
    const ends = edge.map((index) => CORNERS[index]);
    pen.line(ends, { color: GREY, width: 1, dashed: edge.includes(farthest) });
  }
  for (const corner of CORNERS) {
    const style = sum(corner) === 1 ? { color: color(argmax(corner)) } : { kind: "tick" };
    const [right, down] = pen.view.outward(corner);
    const offset = sum(corner) === 0 ? [-17, -5] : [1.4 * right, down];
    pen.label(corner, labelSet(corner), { offset, ...style });
  }
}

/** Walk from the empty set to q, one axis at a time. */
function drawWalk(pen, q) {
  const after = (steps) => q.map((value, k) => (k < steps ? value : 0));
  for (const k of CLASSES) pen.line([after(k), after(k + 1)], { color: color(k), width: 2.5 });
  pen.dots([q], { radius: 5 });
}

/** Drop from q to each side. The length of each line is in proportion to its probability. */
function drawHeights(pen, q) {
  for (const k of CLASSES) {
    const foot = q.map((value, other) => (other === k ? 0 : value + q[k] / 2));
    pen.line([q, foot], { color: color(k), width: 2.5 });
  }
  pen.dots([q], { radius: 5 });
}

function addPrediction(panel, link, draw) {
  const q = () => link(panel.figure.get("logits"));
  const names = () => CLASSES.map((k) => subscripted("q", k));
  panel.layer((pen) => draw(pen, q()));
  addReadout(panel, "q₁ + q₂ + q₃", () => formatNumber(sum(q())));
  addBars(panel, { title: "Probabilities", names, values: q, full: () => 1, format: formatChance });
}

export default defineFigure("Three logits through sigmoids and through softmax", (figure) => {
  addLogits(figure, { wide: true, height: 128 });
  const cubeFrame = space({
    middle: [0.5, 0.5, 0.5],
    radius: 0.87,
    angles: { turn: -112, tilt: 18 },
    draw: drawCube,
  });
  const cube = addPanel(figure, cubeFrame, {
    title: "Three sigmoids",
    description: "A point in a cube whose corners are the eight sets of labels.",
    ...LAYOUT,
  });
  const triangle = addPanel(figure, ternary({ names: () => ONE_HOT.map(labelSet) }), {
    title: "Softmax",
    description: "A point in a triangle whose corners are the three classes.",
    ...LAYOUT,
  });
  addPrediction(cube, (logits) => logits.map(sigmoid), drawWalk);
  addPrediction(triangle, softmax, drawHeights);
  addReset(figure, ["logits"], addTurntable(cube, "The cube"));

  const logits = figure.get("logits");
  const separate = logits.map(sigmoid);
  return () =>
    `The logits ${formatVector(logits)}. Three sigmoids give the point ` +
    `${formatChances(separate)} of a cube, with a total of ${formatNumber(sum(separate))}. ` +
    `Softmax gives the point ${formatChances(softmax(logits))} of a triangle, with a total of 1.`;
});
