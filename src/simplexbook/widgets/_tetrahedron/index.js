// The simplex of four classes. The Helmert basis lays it in three dimensions with its true lengths.

import { addBars, addReset } from "../drawing/controls.js";
import { GREY, color, formatVector } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { addHandle } from "../drawing/handles.js";
import { closure, combineRows, distance, helmertBasis, matrixTimes } from "../drawing/math.js";
import { nearestInSimplex, oneHot, range } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { addTurntable, space } from "../drawing/space.js";
import { addTrackHandles, drawTrack, subscripted, tracks } from "../drawing/tracks.js";

const CLASSES = range(4);
const AXES = helmertBasis(4).map((row) => row.map((entry) => -entry));
const place = (parts) => matrixTimes(AXES, parts);
const CORNERS = CLASSES.map((k) => place(oneHot(k, 4)));
const EDGES = CLASSES.flatMap((j) => range(j).map((i) => [i, j]));

/** Give class k the probability `value`. The others share the rest, and keep their ratios. */
function withProbability(q, k, value) {
  const others = q.with(k, 0);
  const weights = Math.max(...others) > 1e-12 ? others : CLASSES.map((j) => Number(j !== k));
  return closure(weights)
    .map((share) => share * (1 - value))
    .with(k, value);
}

/** The point seen nearest to `goal`: project on its line of sight and on the solid, in turn. */
function seenAt(view, goal, q) {
  const closer = (parts) =>
    nearestInSimplex(combineRows(AXES, view.levelWith(goal, place(parts))), 0);
  return range(200).reduce(closer, q);
}

function drawSolid(pen) {
  for (const k of CLASSES) {
    pen.region(CORNERS.toSpliced(k, 1), { color: GREY, width: 0, fill: 0.025 * (k + 1) });
  }
  for (const edge of EDGES) {
    const isHidden = CLASSES.every((k) => edge.includes(k) || pen.view.nearness(CORNERS[k]) > 0);
    const ends = edge.map((k) => CORNERS[k]);
    pen.line(ends, { color: GREY, width: isHidden ? 1 : 1.5, dashed: isHidden });
  }
}

function drawLabels(pen, names) {
  for (const edge of EDGES) {
    const midpoint = place(CLASSES.map((k) => edge.includes(k) / 2));
    pen.label(midpoint, "√2", { color: GREY });
  }
  CORNERS.forEach((corner, k) => {
    const [right, down] = pen.view.outward(corner);
    const inward = -Math.min(0.2 * Math.max(names[k].length - 6, 0), 5) * right;
    pen.dots([corner], { color: color(k), radius: 4.5 });
    pen.label(corner, names[k], { color: color(k), offset: [inward, down > 0 ? 15 : -15] });
  });
}

function drawPoint(pen, point) {
  CORNERS.forEach((corner, k) => pen.line([point, corner], { color: color(k), width: 1.2 }));
  pen.dots([point], { radius: 5 });
  pen.label(point, "q", { offset: [13, -13] });
}

function addSolid(figure, q) {
  const frame = space({ radius: 0.89, angles: { turn: -42, tilt: 20 }, draw: drawSolid });
  const panel = addPanel(figure, frame, {
    title: "Tetrahedron",
    description: "Four corners, one for each class, joined by six edges of length √2.",
  });
  const data = figure.derived(["data"], (rows) => (rows ?? []).map(place));
  panel.layer((pen) => pen.dots(data(), { color: GREY, radius: 2.2, opacity: 0.75 }), {
    dependsOn: ["data"],
  });
  panel.layer((pen) => {
    drawPoint(pen, place(q()));
    drawLabels(pen, figure.get("names"));
  });
  const hint = "Drag q to move it, or the rest to rotate";
  const turnBack = addTurntable(panel, "The tetrahedron", hint);
  addHandle(panel, {
    label: "The point q",
    at: () => place(q()),
    moveTo: (goal) => figure.set({ point: seenAt(panel.view, goal, q()) }),
    describe: () => `q = ${formatVector(q())}`,
  });
  return turnBack;
}

function addProbabilities(figure, q) {
  const labels = CLASSES.map((k) => subscripted("q", k));
  const panel = addPanel(figure, tracks({ limits: [0, 1], labels, values: q }), {
    title: "Probabilities",
    description: "Four probabilities that sum to 1, each on a track of its own.",
    height: 180,
  });
  panel.layer((pen) => CLASSES.forEach((k) => drawTrack(pen, k, [0, 1], { opacity: 0.35 })));
  addTrackHandles(panel, {
    noun: "Probability",
    values: q,
    setValue: (k, value) => figure.set({ point: withProbability(q(), k, value) }),
  });
  addBars(panel, {
    title: "Distance to each corner",
    names: () => figure.get("names"),
    values: () => CORNERS.map((corner) => distance(place(q()), corner)),
    full: () => Math.SQRT2,
  });
}

export default defineFigure("Four classes as a tetrahedron", (figure) => {
  const q = () => figure.get("point");
  const turnBack = addSolid(figure, q);
  addProbabilities(figure, q);
  addReset(figure, ["point"], turnBack);
  return () =>
    `A tetrahedron with the corners ${figure.get("names").join(", ")} and six edges of length √2. ` +
    `It holds the point ${formatVector(q())}.`;
});
