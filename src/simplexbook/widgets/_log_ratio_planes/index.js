// One composition in the simplex, the ALR plane and the ILR plane. Shapes are built once, as
// logits, where an Aitchison step is an ordinary one; each panel then maps them its own way.

import { addBars, addReadout, addReset, addSlider } from "../drawing/controls.js";
import { GREY, color, formatChance, formatChances, formatNamed } from "../drawing/dom.js";
import { formatNumber, formatVector } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane, ternary } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import {
  add,
  alr,
  alrInv,
  centre,
  clr,
  combineRows,
  distance,
  helmertBasis,
  ilr,
  ilrInv,
  matrixTimes,
  oneHot,
  range,
  scale,
  softmax,
  unitCircle,
} from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { LARGEST_RADIUS } from "./__init__.py";

const V = helmertBasis(3);
const UNIT_CIRCLE = unitCircle(96).map((point) => combineRows(V, point));
const TOWARD_CORNERS = range(3).map((k) => scale(centre(oneHot(k, 3)), Math.sqrt(3 / 2)));
const FAR = 100;
const SMALLEST_PART = 1e-300;
const SMALLEST_REACH = 3.5;
const LARGEST_STRETCH = Math.sqrt(3);

const SIMPLEX = {
  title: "Simplex",
  symbol: "x",
  format: (parts) => formatChances(parts, 3),
  fromLogits: softmax,
  toParts: (parts) => parts,
  description: "A triangle. The circle around the point is squeezed near the edges.",
};
const ALR = {
  title: "ALR plane",
  symbol: "alr(x)",
  labels: ["log(x₁/x₃)", "log(x₂/x₃)"],
  fromLogits: ([z1, z2, z3]) => [z1 - z3, z2 - z3],
  toParts: alrInv,
  description: "Additive log-ratios. The circle around the point is a tilted ellipse.",
};
const ILR = {
  title: "ILR plane",
  symbol: "y",
  labels: ["y₁", "y₂"],
  fromLogits: (logits) => matrixTimes(V, logits),
  toParts: ilrInv,
  description: "Isometric log-ratios. The circle around the point is a true circle.",
};

/** Half the width of both planes. They share one scale, so that lengths can be compared. */
function reachFor(data) {
  const coordinates = (data ?? []).flatMap((parts) => [...alr(parts), ...ilr(parts)]);
  return coordinates.reduce(
    (reach, value) => Math.max(reach, 1.1 * Math.abs(value)),
    SMALLEST_REACH,
  );
}

function addSpace(figure, space, frame) {
  const { title, description, symbol, format = formatVector, fromLogits, toParts } = space;
  const phoneHeight = space === SIMPLEX ? 190 : 230;
  const panel = addPanel(figure, frame, { title, description, phoneHeight, beside: true });
  const radius = () => figure.get("radius");
  const here = () => fromLogits(clr(figure.get("point")));
  const step = (direction, length) =>
    fromLogits(add(clr(figure.get("point")), scale(direction, length)));
  const coordinates = () => format(here());

  const data = () => (figure.get("data") ?? []).map((parts) => fromLogits(clr(parts)));
  panel.layer((pen) => pen.dots(data(), { color: GREY, radius: 2.2, opacity: 0.75 }), {
    dependsOn: ["data"],
  });
  panel.layer((pen) => {
    pen.region(
      UNIT_CIRCLE.map((direction) => step(direction, radius())),
      { width: 1.2, fill: 0.05 },
    );
    TOWARD_CORNERS.forEach((direction, k) => {
      const style = { color: color(k) };
      pen.line([step(direction, -FAR), step(direction, FAR)], {
        ...style,
        width: 1,
        opacity: 0.65,
      });
      pen.arrow(here(), step(direction, radius()), { ...style, width: 2.2 });
    });
  });
  addHandle(panel, {
    label: `${title}: the point`,
    at: here,
    moveTo: (at) => figure.set({ point: toParts(at).map((part) => Math.max(part, SMALLEST_PART)) }),
    describe: () => `${symbol} = ${coordinates()}`,
    wholePanel: true,
  });
  addReadout(panel, symbol, coordinates);
  addBars(panel, {
    title: "Length of each arrow",
    names: () => figure.get("names"),
    values: () => TOWARD_CORNERS.map((direction) => distance(here(), step(direction, radius()))),
    full: () => LARGEST_STRETCH * radius(),
  });
}

export default defineFigure(
  "A composition in the simplex and in two log-ratio planes",
  (figure) => {
    const reach = figure.derived(["data"], reachFor);
    const limits = () => range(2).map(() => [-reach(), reach()]);
    addSpace(figure, SIMPLEX, ternary({ names: () => figure.get("names") }));
    for (const space of [ALR, ILR]) {
      addSpace(figure, space, plane({ limits, labels: space.labels, equal: true }));
    }
    const radii = [0, LARGEST_RADIUS];
    addSlider(figure, { label: "Aitchison radius", trait: "radius", limits: radii, step: 0.05 });
    addReset(figure, ["point", "radius"]);
    return () =>
      `The composition ${formatNamed(figure.get("names"), figure.get("point"), formatChance)} ` +
      `with a circle of Aitchison radius ${formatNumber(figure.get("radius"))} around it. ` +
      "The circle is bent in the simplex, an ellipse in the ALR plane, and round in the ILR plane.";
  },
);
