// A Gaussian process on ILR targets: its class probabilities over a plane of two features, and its
// whole posterior at one probe, which is a logistic-normal.

import { addClassShading } from "../drawing/class_shading.js";
import { addBars, addKey, addReadout, addReset, addSlider } from "../drawing/controls.js";
import { INK, color, formatNamed, formatNumber, formatVector } from "../drawing/dom.js";
import { formatChance, formatChances } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane, ternary } from "../drawing/frames.js";
import { addHandle, onTap } from "../drawing/handles.js";
import { add, ilrInv, range, scale, unitCircle } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { GLYPHS, addPointEditor, labelledPoints } from "../drawing/point_editor.js";
import { LENGTH_SCALES, MOST_POINTS, REACH, SCALES } from "./__init__.py";
import { meanProbabilities, posterior } from "./gaussian_process.js";

const MODEL_TRAITS = ["features", "labels", "length_scale", "scale"];
const UNIT_CIRCLE = unitCircle(180);
const RINGS = [
  { share: 0.95, style: { width: 1.2, fill: 0.07, dashed: true } },
  { share: 0.5, style: { width: 1.5, fill: 0.14 } },
];
const [roughChances, fineChances] = [meanProbabilities(6), meanProbabilities(1000)];

function fit(figure) {
  const { features, labels } = labelledPoints(figure);
  return posterior(features, labels, figure.get("length_scale"), figure.get("scale"));
}

function drawPoints(pen, { features, labels }) {
  pen.dots(features, { color: "var(--sbf-paper)", radius: 6.5, opacity: 0.9 });
  for (const k of range(3)) {
    const members = features.filter((_, row) => labels[row] === k);
    pen.marks(members, k, { radius: 4.2, opacity: 1 });
  }
}

function addPlane(figure, model) {
  const limits = () => range(2).map(() => [-REACH, REACH]);
  const panel = addPanel(figure, plane({ limits, labels: ["x₁", "x₂"], equal: true }), {
    title: "Class probabilities",
    description: "Points of three classes, in a shading that fades away from them.",
    // A finger needs room to add points.
    phoneHeight: 260,
  });
  const chances = (latentAt) => (point) => roughChances(latentAt(point));
  addClassShading(panel, { chances: () => chances(model()), dependsOn: MODEL_TRAITS });
  panel.layer((pen) => drawPoints(pen, labelledPoints(figure)), { dependsOn: MODEL_TRAITS });
  const count = () => figure.get("labels").length;
  const invitation = () => (count() < MOST_POINTS ? "Click or tap to add a point" : "Full");
  const hints = [
    { glyph: "+", color: INK, text: () => `${invitation()} (${count()} of ${MOST_POINTS})` },
    { glyph: "◉", color: INK, text: () => "Drag the probe" },
  ];
  const classes = GLYPHS.map((glyph, k) => ({
    glyph,
    color: color(k),
    text: () => figure.get("names")[k],
  }));
  addKey(panel, figure.isStill ? classes : hints);
  return panel;
}

function addProbe(panel, atProbe, addPoint) {
  const { figure } = panel;
  const at = () => figure.get("probe");
  panel.layer((pen) => pen.label(at(), "probe", { offset: [8, -16], anchor: "start" }));
  const handle = addHandle(panel, {
    label: "The probe. Enter adds a point here",
    at,
    moveTo: (probe) => figure.set({ probe }),
    describe: () =>
      `At ${formatVector(at())}: probabilities ${formatChances(atProbe().chances)}, ` +
      `standard deviation ${formatNumber(atProbe().spread)}`,
  });
  handle.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    addPoint(at());
  });
}

function ring({ mean, spread }, share) {
  const radius = spread * Math.sqrt(-2 * Math.log(1 - share));
  return UNIT_CIRCLE.map((direction) => ilrInv(add(mean, scale(direction, radius))));
}

function addSimplex(figure, atProbe) {
  const names = () => figure.get("names");
  const panel = addPanel(figure, ternary({ names }), {
    title: "Posterior at the probe",
    description: "A triangle, with rings that hold 50% and 95% of the posterior at the probe.",
    aspect: 1.25,
    beside: true,
  });
  panel.layer((pen) => {
    for (const { share, style } of RINGS) pen.region(ring(atProbe(), share), style);
    pen.dots([atProbe().chances], { radius: 3 });
  });
  const key = Object.entries({ "•": "mean", "━": "50%", "┅": "95%" });
  addKey(
    panel,
    key.map(([glyph, text]) => ({ glyph, color: INK, text: () => text })),
  );
  addReadout(panel, "latent mean μ", () => formatVector(atProbe().mean));
  addReadout(panel, "standard deviation", () => formatNumber(atProbe().spread));
  const values = () => atProbe().chances;
  const title = "Mean probabilities q";
  addBars(panel, { title, names, values, full: () => 1, format: formatChance });
}

export default defineFigure("A Gaussian process's posterior over three classes", (figure) => {
  const probe = () => figure.get("probe");
  const model = figure.derived(MODEL_TRAITS, () => fit(figure));
  const atProbe = figure.derived([...MODEL_TRAITS, "probe"], () => {
    const latent = model()(probe());
    return { ...latent, chances: fineChances(latent) };
  });
  const panel = addPlane(figure, model);
  const addPoint = addPointEditor(panel, { probe, most: MOST_POINTS });
  onTap(panel, addPoint);
  addProbe(panel, atProbe, addPoint);
  addSimplex(figure, atProbe);
  const lengths = { limits: LENGTH_SCALES, step: 0.05 };
  addSlider(figure, { label: "Length scale", trait: "length_scale", ...lengths });
  addSlider(figure, { label: "Scale L", trait: "scale", limits: SCALES, step: 0.1, digits: 1 });
  addReset(figure, [...MODEL_TRAITS, "probe"]);
  return () =>
    `A plane with ${figure.get("labels").length} labelled points, shaded by class probabilities ` +
    "that fade to neutral away from them. Beside it, rings on the simplex hold 50% and 95% of " +
    `the posterior at ${formatVector(probe())}, whose mean probabilities are ` +
    `${formatNamed(figure.get("names"), atProbe().chances, formatChance)} and whose standard ` +
    `deviation is ${formatNumber(atProbe().spread)}.`;
});
