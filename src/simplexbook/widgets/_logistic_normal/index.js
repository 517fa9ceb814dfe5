// A normal in the ILR plane, and its image in the simplex. A "cell" is a place in either panel:
// its ILR coordinates, and the log of the factor by which that panel multiplies the density.

import { addReadout, addReset } from "../drawing/controls.js";
import { color, formatChances, formatNumber, formatVector, html, setText } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { plane, ternary } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import {
  add,
  clamp,
  distance,
  dot,
  helmertBasis,
  ilr,
  ilrInv,
  logSumExp,
  oneHot,
  range,
  scale,
  subtract,
  sum,
  unitCircle,
} from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { normalSample } from "../drawing/sample.js";
import { addShading } from "../drawing/shading.js";
import { covarianceOf, directionsOf, normal, principalAxes } from "./normal.js";

const V = helmertBasis(3);
const RING_RADII = [0.5, 0.95].map((share) => Math.sqrt(-2 * Math.log(1 - share)));
const RINGS = RING_RADII.map((radius) => unitCircle(120).map((point) => scale(point, radius)));
const SAMPLE = normalSample(101);
const SMALLEST_REACH = 5;
const SPREAD_LIMITS = [0.03, 50];
const DARKEST = 0.85;
// An axis's handle stands this many pixels beyond the outer ring, clear of the mean's handle.
const STALK = 26;

const planeCell = ([y1, y2]) => ({ y1, y2, stretch: 0 });
const simplexCell = (logs) => ({
  y1: dot(V[0], logs),
  y2: dot(V[1], logs),
  stretch: -sum(logs) - Math.log(3) / 2,
});
const logOf = (parts) => parts.map((part) => Math.log(Math.max(part, Number.MIN_VALUE)));
const logDensityAt = (law, { y1, y2, stretch }) => law.logDensity(y1, y2) + stretch;

function simplexCells(view) {
  const [[left, base], [right], [, top]] = range(3).map((k) => view.toPixel(oneHot(k, 3)));
  return ([x, y]) => {
    const third = (base - y) / (base - top);
    const second = (x - left) / (right - left) - third / 2;
    const parts = [1 - second - third, second, third];
    return view.holds(parts) ? simplexCell(logOf(parts)) : null;
  };
}

const PLANE = {
  title: "ILR plane",
  description: "A normal distribution: one hump, with two ellipses around it.",
  place: (y) => y,
  cellOf: planeCell,
  grain: 2.5,
  cells: (view) => (pixel) => planeCell(view.fromPixel(pixel)),
};
const SIMPLEX = {
  title: "Simplex",
  description: "The same distribution in the triangle, where the ellipses bend to stay inside.",
  place: ilrInv,
  cellOf: (y) => simplexCell(logOf(ilrInv(y))),
  grain: 1.5,
  cells: simplexCells,
};

/** The covariance's axes. While they are dragged each keeps its handle, whichever is longer. */
function trackAxes(figure) {
  let axes, source;
  return {
    get() {
      const covariance = figure.get("covariance");
      if (String(covariance) === source) return axes;
      [axes, source] = [principalAxes(covariance), String(covariance)];
      const pointsOutward = dot(directionsOf(axes)[0], figure.get("mean")) > 0;
      if (pointsOutward) axes.angle += Math.PI;
      return axes;
    },
    set(moved) {
      const covariance = covarianceOf(moved);
      [axes, source] = [moved, String(covariance)];
      figure.set({ covariance });
    },
  };
}

/** Half the darkest shade falls at the sample's median density, so no peak washes out the rest. */
function opacitiesFor(law, cellOf) {
  const heights = SAMPLE.map((point) => logDensityAt(law, cellOf(law.fromStandard(point))));
  const median = heights.sort((a, b) => a - b)[(SAMPLE.length - 1) / 2];
  return (cell) => {
    const shortfall = median - logDensityAt(law, cell);
    return shortfall > 7 ? 0 : DARKEST / (1 + Math.exp(shortfall));
  };
}

function addSpace(figure, space, frame, { law, data }) {
  const { title, description, place, cellOf, cells, grain } = space;
  const panel = addPanel(figure, frame, { title, description, aspect: 1.05 });
  const blue = { color: color(0) };
  addShading(panel, { ...blue, grain, cells, opacities: () => opacitiesFor(law(), cellOf) });
  panel.layer((pen) => {
    const { fromStandard } = law();
    const placed = (points) => points.map(fromStandard).map(place);
    for (const ring of RINGS) pen.line(placed(ring), { ...blue, width: 1.2 });
    pen.dots(placed(SAMPLE), { radius: 1, opacity: 0.55 });
  });
  panel.layer((pen) => pen.dots(data().map(place), { color: color(1), radius: 2.4 }), {
    dependsOn: ["data"],
  });
  return panel;
}

function addAxisHandle(panel, axes, k) {
  const mean = () => panel.figure.get("mean");
  const stalk = () => (STALK * 2 * panel.view.limits[0][1]) / panel.view.clip.width;
  const length = () => RING_RADII[1] * axes.get().spreads[k] + stalk();
  const at = () => add(mean(), scale(directionsOf(axes.get())[k], length()));
  panel.layer((pen) => pen.line([mean(), at()], { width: 1, opacity: 0.6, dashed: true }));
  addHandle(panel, {
    label: `Axis ${k + 1} of the covariance`,
    color: color(0),
    at,
    moveTo(point) {
      const [right, up] = subtract(point, mean());
      const spread = clamp((distance(point, mean()) - stalk()) / RING_RADII[1], ...SPREAD_LIMITS);
      axes.set({
        angle: Math.atan2(up, right) - (k * Math.PI) / 2,
        spreads: axes.get().spreads.map((old, axis) => (axis === k ? spread : old)),
      });
    },
    describe: () => `Standard deviations ${formatVector(axes.get().spreads)}`,
  });
}

function addMeanHandle(panel, { title, place }, toMean, symbol, format = formatVector) {
  const at = () => place(panel.figure.get("mean"));
  addHandle(panel, {
    label: `${title}: the mean`,
    at,
    moveTo: (point) => panel.figure.set({ mean: toMean(point) }),
    describe: () => `${symbol} = ${format(at())}`,
  });
  addReadout(panel, symbol, () => format(at()));
}

function addScore(panel, law) {
  const cells = panel.figure.derived(["data"], (rows) => (rows ?? []).map(logOf).map(closedCell));
  const score = (law) => sum(cells().map((cell) => logDensityAt(law, cell))) / cells().length;
  addReadout(panel, "mean log-density of the data", () =>
    cells().length ? formatNumber(score(law())) : "",
  );
  const readout = panel.readouts.lastChild;
  panel.figure.onRedraw(() => (readout.style.display = cells().length ? "" : "none"));
}

/** The cell of a row whose parts have any total. */
function closedCell(logs) {
  const logTotal = logSumExp(logs);
  return simplexCell(logs.map((log) => log - logTotal));
}

function addKey(figure, data) {
  const key = html("div", { class: "sbf-note", style: "max-width: 460px; margin: 0" });
  const text = "Shading is density. The rings hold 50% and 95%. Small dots are a sample";
  figure.controls.append(key);
  figure.onRedraw(() => setText(key, text + (data().length ? ", orange dots the data." : ".")));
}

export default defineFigure("A normal in the ILR plane, and its image in the simplex", (figure) => {
  const axes = trackAxes(figure);
  const law = () => normal(figure.get("mean"), axes.get());
  const data = figure.derived(["data"], (rows) => (rows ?? []).map(ilr));
  const widen = (reach, value) => Math.max(reach, 1.1 * Math.abs(value));
  const reach = figure.derived(["data"], () => data().flat().reduce(widen, SMALLEST_REACH));
  const limits = () => range(2).map(() => [-reach(), reach()]);
  const names = () => figure.get("names");

  const planeFrame = plane({ limits, labels: ["y₁", "y₂"], equal: true });
  const flat = addSpace(figure, PLANE, planeFrame, { law, data });
  for (const k of range(2)) addAxisHandle(flat, axes, k);
  addMeanHandle(flat, PLANE, (y) => y, "μ");
  addReadout(flat, "standard deviations", () => formatVector(axes.get().spreads));

  const simplex = addSpace(figure, SIMPLEX, ternary({ names }), { law, data });
  addMeanHandle(simplex, SIMPLEX, ilr, "ilr⁻¹(μ)", formatChances);
  addScore(simplex, law);
  addKey(figure, data);
  addReset(figure, ["mean", "covariance"]);
  return () =>
    `A normal with mean ${formatVector(figure.get("mean"))} and standard deviations ` +
    `${axes.get().spreads.map((spread) => formatNumber(spread)).join(" and ")} along its axes. ` +
    "Its contours are ellipses in the ILR plane, and bend to stay inside the simplex.";
});
