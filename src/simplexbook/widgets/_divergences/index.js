// How far a prediction q is from the truth w, by three measures.

import { addButton, addKey, addReadout, addReset } from "../drawing/controls.js";
import { INK, color, formatChances, formatNumber } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { ternary } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { clipPolygon, range } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { AITCHISON, BRIER, KL } from "./measures.js";

const TRUTH_COLOR = color(3);
// A short step of length r from the centre has KL 3r²/2, Brier r² and Aitchison distance 3r.
const PANELS = [
  { title: "KL divergence", symbol: "KL(w ‖ q)", measure: KL, levels: [0.015, 0.06, 0.24] },
  { title: "Excess Brier score", symbol: "‖w − q‖²", measure: BRIER, levels: [0.01, 0.04, 0.16] },
  { title: "Aitchison distance", symbol: "distance", measure: AITCHISON, levels: [0.3, 0.6, 1.2] },
];

const cutToSimplex = (curve) =>
  range(3).reduce((kept, k) => clipPolygon(kept, (point) => point[k]), curve);

/** The sides of a polygon, but for those that lie along an edge of the simplex. */
const innerSides = (corners) =>
  corners
    .map((corner, index) => [corner, corners[(index + 1) % corners.length]])
    .filter(([from, to]) => !from.some((part, k) => Math.max(part, to[k]) < 1e-12));

/** The same sides joined into arcs, so that dashes run on from one to the next. */
function innerArcs(corners) {
  const arcs = [];
  for (const [from, to] of innerSides(corners)) {
    if (arcs.at(-1)?.at(-1) === from) arcs.at(-1).push(to);
    else arcs.push([from, to]);
  }
  return arcs;
}

function addMeasure(figure, { title, symbol, measure, levels }, w, q) {
  const panel = addPanel(figure, ternary({ names: () => figure.get("names") }), {
    title,
    description: `${title}: its contours in the simplex, around the truth w.`,
    aspect: 1.02,
    phoneHeight: 205,
    beside: true,
  });
  const value = () => measure.between(w(), q());
  const within = (level) => cutToSimplex(measure.contour(w(), level));
  panel.layer(
    (pen) => {
      for (const corners of levels.map(within)) {
        pen.region(corners, { color: TRUTH_COLOR, width: 0, fill: 0.13 });
        pen.lines(innerArcs(corners), { color: TRUTH_COLOR, width: 1.2 });
      }
    },
    { dependsOn: ["truth"] },
  );
  panel.layer((pen) => {
    pen.lines(innerArcs(within(value())), { width: 1.2, dashed: true });
    pen.label(w(), "w", { offset: [14, -12] });
    pen.label(q(), "q", { offset: [-14, -12] });
  });
  const shown = () => formatNumber(value(), 3);
  const describe = () =>
    `w = ${formatChances(w())}, q = ${formatChances(q())}. ${title} ${shown()}`;
  addHandle(panel, {
    label: `${title}: the truth w`,
    color: TRUTH_COLOR,
    at: w,
    moveTo: (truth) => figure.set({ truth }),
    describe,
  });
  addHandle(panel, {
    label: `${title}: the prediction q`,
    at: q,
    moveTo: (prediction) => figure.set({ prediction }),
    describe,
  });
  addKey(panel, [
    { glyph: "◎", color: TRUTH_COLOR, text: () => `levels ${levels.join(", ")}` },
    { glyph: "╌", color: INK, text: () => "the level of q" },
  ]);
  addReadout(panel, symbol, shown);
  return panel;
}

export default defineFigure("How far a prediction is from the truth", (figure) => {
  const w = () => figure.get("truth");
  const q = () => figure.get("prediction");
  const [first] = PANELS.map((panel) => addMeasure(figure, panel, w, q));
  addReadout(first, "w", () => formatChances(w(), 3));
  addReadout(first, "q", () => formatChances(q(), 3));
  addButton(figure, "Swap w and q", () => figure.set({ truth: q(), prediction: w() }));
  addReset(figure, ["truth", "prediction"]);
  return () => {
    const [kl, brier, aitchison] = PANELS.map(({ measure }) =>
      formatNumber(measure.between(w(), q()), 3),
    );
    return (
      `Three triangles with contours around the truth w = ${formatChances(w())}. Those of the ` +
      `Brier score are circles, and the others flatten toward the edges. The prediction ` +
      `q = ${formatChances(q())} has KL divergence ${kl}, excess Brier score ${brier} and ` +
      `Aitchison distance ${aitchison}.`
    );
  };
});
