// One logit, seen as a probability and as a place on one row's log-likelihood.

import { addChoice, addReadout, addReset } from "../drawing/controls.js";
import { GREY, color, formatChance, formatNumber } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { bernoulliLoglik, distance, linspace, sigmoid } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { REACH } from "./__init__.py";

const Z_LIMITS = [-REACH, REACH];
const CURVE = linspace(...Z_LIMITS, 121);
const HUNDREDTHS = linspace(...Z_LIMITS, 200 * REACH + 1);
const TANGENT_REACH = 2;
const GUIDE = { color: GREY, width: 1.2, dashed: true };

function nearestLogit(view, onCurve, point) {
  const gaps = HUNDREDTHS.map((z) => distance(view.toPixel(onCurve(z)), view.toPixel(point)));
  return HUNDREDTHS[gaps.indexOf(Math.min(...gaps))];
}

function addLogOdds(figure) {
  const frame = plane({
    limits: () => [[0, 1], Z_LIMITS],
    labels: ["probability q", "log-odds z"],
  });
  const panel = addPanel(figure, frame, {
    title: "Log-odds",
    description: "The log-odds rise with the probability, and without limit near 0 and 1.",
    aspect: 1.15,
  });
  const onCurve = (z) => [sigmoid(z), z];
  const here = () => onCurve(figure.get("z"));
  const shown = (k) => formatNumber(here()[k], 3 - k);
  panel.layer((pen) => {
    const [q, z] = here();
    pen.line([[0, z], here(), [q, -REACH]], GUIDE);
    pen.line(CURVE.map(onCurve), { width: 2 });
    const target = [figure.get("target"), z];
    pen.arrow(here(), target, { color: color(2), width: 2.5 });
    if (Math.abs(target[0] - q) < 0.2) return;
    const offset = [0, target[0] > q ? 12 : -12];
    pen.label([(q + target[0]) / 2, z], "p − q", { color: color(2), offset });
  });
  addHandle(panel, {
    label: "The prediction",
    at: here,
    moveTo: (point) => figure.set({ z: nearestLogit(panel.view, onCurve, point) }),
    describe: () => `z = ${shown(1)}, q = ${shown(0)}`,
    wholePanel: true,
  });
  addReadout(panel, "z", () => shown(1));
  addReadout(panel, "q", () => shown(0));
}

function addLoglik(figure) {
  const frame = plane({
    limits: () => [Z_LIMITS, [-6.5, 1]],
    labels: ["log-odds z", "log-likelihood ℓ"],
  });
  const panel = addPanel(figure, frame, {
    title: "One row's log-likelihood",
    description: "A curve that levels off at 0 where the prediction is right, with its tangent.",
    aspect: 1.15,
  });
  const onCurve = (z) => [z, bernoulliLoglik(z, figure.get("target"))];
  const here = () => onCurve(figure.get("z"));
  const slope = () => figure.get("target") - sigmoid(figure.get("z"));
  panel.layer((pen) => {
    const [z, height] = here();
    const tangent = [-TANGENT_REACH, TANGENT_REACH].map((run) => [z + run, height + run * slope()]);
    pen.line([here(), [z, -6.5]], GUIDE);
    pen.line(CURVE.map(onCurve), { width: 2 });
    pen.line(tangent, { color: color(2), width: 2.5 });
  });
  addHandle(panel, {
    label: "The logit",
    at: here,
    moveTo: ([z]) => figure.set({ z }),
    describe: () => `z = ${formatNumber(here()[0])}, slope = ${formatNumber(slope(), 3)}`,
    wholePanel: true,
  });
  addReadout(panel, "ℓ", () => formatNumber(here()[1], 3));
  addReadout(panel, "slope = p − q", () => formatNumber(slope(), 3));
}

export default defineFigure("The log-odds, and one row's log-likelihood", (figure) => {
  addLogOdds(figure);
  addLoglik(figure);
  const options = [0, 1].map((p) => [`p = ${p}`, p]);
  addChoice(figure, { label: "Target", trait: "target", options });
  addReset(figure, ["z", "target"]);
  const [p, q] = [() => figure.get("target"), () => sigmoid(figure.get("z"))];
  return () =>
    `Two curves. On the first, log-odds of ${formatNumber(figure.get("z"))} are a probability of ` +
    `${formatChance(q())}. On the second, the log-likelihood of a row with target ${p()} has a ` +
    `tangent of slope ${formatNumber(p() - q())} there.`;
});
