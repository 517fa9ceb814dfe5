// Each measure has a value `between(w, q)`, and a `contour(w, level)`: a closed curve around w.

import { add, clr, combineRows, distance, dot, helmertBasis, logSumExp } from "../drawing/math.js";
import { range, scale, softmax, subtract, unitCircle } from "../drawing/math.js";

const DIRECTIONS = unitCircle(180).map((point) => combineRows(helmertBasis(3), point));
const LOG_REACH = [-7, 14];
const HALVINGS = 20;

/** The logits along `direction` from z = log w, at which A stands `level` above its tangent. */
function logitsAtGap(w, direction, level) {
  const [z, slope] = [w.map(Math.log), dot(w, direction)];
  const at = (reach) => add(z, scale(direction, reach));
  const gap = (reach) => logSumExp(at(reach)) - reach * slope;
  const [, high] = range(HALVINGS).reduce(([low, high]) => {
    const middle = (low + high) / 2;
    return gap(Math.exp(middle)) < level ? [middle, high] : [low, middle];
  }, LOG_REACH);
  return at(Math.exp(high));
}

export const KL = {
  between: (w, q) => dot(w, subtract(w.map(Math.log), q.map(Math.log))),
  contour: (w, level) => DIRECTIONS.map((way) => softmax(logitsAtGap(w, way, level))),
};

export const BRIER = {
  between: (w, q) => distance(w, q) ** 2,
  contour: (w, level) => DIRECTIONS.map((way) => add(w, scale(way, Math.sqrt(level)))),
};

export const AITCHISON = {
  between: (w, q) => distance(clr(w), clr(q)),
  contour: (w, level) => DIRECTIONS.map((way) => softmax(add(clr(w), scale(way, level)))),
};
