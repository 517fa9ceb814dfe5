// The fits of many surveys: as curves, as points, and as errors counted in standard errors.

import { addKey, addReadout, addReset, addSlider } from "../drawing/controls.js";
import { INK, color, formatNumber, formatVector } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { add, clamp, linspace, subtract, sum } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { REACH, SIZES } from "./__init__.py";
import { LIMIT, PLACES, chance, ellipse, expectedTable, fit } from "./surveys.js";
import { derivatives, squaredLength, standardErrors, surveys } from "./surveys.js";

const SURVEYS = 400;
const CURVES = 40;
const HEIGHT = 240;
const PARAMETERS = ["intercept", "coefficient of place"];
const NOTCHES = [SIZES[0], 20, 30, 45, 60, 90, 130, 200, 300, 450, 650, 944, 1400, SIZES[1]];
const CURVE_PLACES = linspace(-3.3, 3.3, 45);

function experiment(counts, size, truth) {
  const expected = expectedTable(counts, truth, size);
  const matrix = derivatives(expected, truth).information;
  const fits = surveys(expected, size, SURVEYS).map(fit);
  const found = fits.filter(Boolean);
  const isInside = (theta) => squaredLength(matrix, subtract(theta, truth)) <= LIMIT;
  return {
    truth,
    errors: standardErrors(matrix),
    outline: ellipse(matrix).map((error) => add(truth, error)),
    groups: [found.filter(isInside), found.filter((theta) => !isInside(theta))],
    curves: fits.slice(0, CURVES).filter(Boolean).map((theta) => [theta, isInside(theta)]),
    lost: SURVEYS - found.length,
  };
}

function drawCurves(pen, { truth, curves }, counts) {
  const curve = (theta) => CURVE_PLACES.map((place) => [place, chance(theta, place)]);
  for (const [theta, isInside] of curves) {
    const style = isInside ? { color: color(0), opacity: 0.25 } : { color: color(1), opacity: 0.8 };
    pen.line(curve(theta), { ...style, width: 1 });
  }
  pen.line(curve(truth), { width: 2 });
  const shares = counts.map((votes, k) => [PLACES[k], votes[1] / sum(votes)]);
  const radii = counts.map((votes) => 1.5 + Math.sqrt(sum(votes)) / 3);
  pen.circles(shares, radii, { width: 1.2 });
}

function drawCloud(pen, { groups, outline }, place = (theta) => theta) {
  groups.forEach((fits, k) => pen.marks(fits.map(place), k, { radius: 2 + k / 2, opacity: 0.6 }));
  pen.region(outline.map(place), { width: 1.5, fill: 0.04 });
}

function addSizeSlider(figure, size) {
  const gaps = () => NOTCHES.map((notch) => Math.abs(Math.log(notch / size())));
  addSlider(figure, {
    label: "Voters in a survey",
    limits: [0, NOTCHES.length - 1],
    step: 1,
    read: () => gaps().indexOf(Math.min(...gaps())),
    write: (notch) => figure.set({ size: NOTCHES[notch] }),
    text: () => String(size()),
  });
}

export default defineFigure("The fits of many surveys, and their ellipse", (figure) => {
  const size = () => Math.round(figure.get("size"));
  const now = figure.derived(["counts", "truth", "size"], (counts, truth) =>
    experiment(counts, size(), truth),
  );
  const share = (count) => `${formatNumber((100 * count) / SURVEYS, 1)}%`;
  const inside = () => `${share(now().groups[0].length)} inside`;
  const outside = () => `${share(now().groups[1].length)} outside`;
  const lost = () => `${share(now().lost)} with no fit`;
  const report = () => `Of ${SURVEYS} surveys of ${size()}: ${inside()}, ${outside()}, ${lost()}.`;
  const axes = (horizontal, vertical, labels) =>
    plane({ limits: () => [horizontal, vertical], labels });

  const curves = addPanel(figure, axes([-3.3, 3.3], [-0.04, 1.04], ["place", "q"]), {
    title: `${CURVES} fitted curves`,
    description: "The chance of a vote for Dole against a voter's place, by each survey's fit.",
    height: HEIGHT,
  });
  curves.layer((pen) => drawCurves(pen, now(), figure.get("counts")));
  addKey(curves, [
    { glyph: "━", color: INK, text: () => "the truth" },
    { glyph: "━", color: color(1), text: () => "outside the ellipse" },
    { glyph: "◯", color: INK, text: () => "Dole's real shares" },
  ]);

  const cloud = addPanel(figure, axes([-REACH, 1], [-0.5, 4], PARAMETERS), {
    title: `${SURVEYS} fits`,
    description: "Each survey's intercept and slope, and an ellipse around the truth.",
    height: HEIGHT,
    paired: true,
  });
  cloud.layer((pen) => drawCloud(pen, now()));
  addHandle(cloud, {
    label: "The truth",
    at: () => now().truth,
    moveTo: (at) => figure.set({ truth: at.map((u) => clamp(u, -REACH, REACH)) }),
    describe: report,
    wholePanel: true,
  });
  addReadout(cloud, "truth", () => formatVector(now().truth));
  addReadout(cloud, "std errors", () => formatVector(now().errors, 3));

  const magnified = addPanel(figure, axes([-5, 5], [-5, 5], PARAMETERS), {
    title: "In std errors",
    description: "The same fits, less the truth, and divided by their standard errors.",
    height: HEIGHT,
    paired: true,
  });
  magnified.layer((pen) => {
    const { truth, errors } = now();
    drawCloud(pen, now(), (theta) => subtract(theta, truth).map((u, d) => u / errors[d]));
  });
  addKey(magnified, [
    { glyph: "●", color: color(0), text: inside },
    { glyph: "▲", color: color(1), text: outside },
    { glyph: "∞", color: INK, text: lost },
  ]);

  addSizeSlider(figure, size);
  addReset(figure, ["size", "truth"]);
  return () =>
    "A sheaf of fitted S-shaped curves, and the same fits as a cloud of points in and around an " +
    `ellipse, whose centre is ${formatVector(now().truth)}. ${report()}`;
});
