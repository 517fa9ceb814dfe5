// Surveys of voters at seven places. A table has [votes for Clinton, votes for Dole] at each
// place, and θ is [intercept, slope].

import { dot, matrixTimes, range, sigmoid, sum } from "../drawing/math.js";

export const PLACES = range(7).map((k) => k - 3);
// The squared distance within which 95% of a normal distribution in the plane lies.
export const LIMIT = -2 * Math.log(0.05);
const NEWTON_STEPS = 50;

export const chance = (theta, place) => sigmoid(theta[0] + theta[1] * place);

/** The table that `size` voters, placed as in `table`, are expected to give under θ. */
export function expectedTable(table, theta, size) {
  const total = sum(table.flat());
  return table.map((votes, k) => {
    const [voters, q] = [(size * sum(votes)) / total, chance(theta, PLACES[k])];
    return [voters * (1 - q), voters * q];
  });
}

/**
 * The score Σ (p − q) x and the information Σ q (1 − q) x xᵀ of the table's voters, where
 * x = (1, place). A redraw takes thousands of these, so it is one plain loop.
 */
export function derivatives(table, theta) {
  let [g, h, a, b, c] = [0, 0, 0, 0, 0];
  for (let k = 0; k < PLACES.length; k++) {
    const x = PLACES[k];
    const q = chance(theta, x);
    const voters = table[k][0] + table[k][1];
    const residual = table[k][1] - voters * q;
    const variance = voters * q * (1 - q);
    g += residual;
    h += residual * x;
    a += variance;
    b += variance * x;
    c += variance * x * x;
  }
  return { score: [g, h], information: [[a, b], [b, c]] };
}

function solve([[a, b], [, c]], [g, h]) {
  const determinant = a * c - b * b;
  return [(c * g - b * h) / determinant, (a * h - b * g) / determinant];
}

/** A summit exists just when each side has a voter strictly to the right of one of the other's. */
function hasSummit(table) {
  const [clinton, dole] = [0, 1].map((side) => PLACES.filter((_, k) => table[k][side] > 0));
  return Math.max(...clinton) > Math.min(...dole) && Math.max(...dole) > Math.min(...clinton);
}

/** The θ of greatest likelihood, by Newton's method, or nothing if there is none. */
export function fit(table) {
  if (!hasSummit(table)) return undefined;
  let theta = [0, 0];
  for (let count = 0; count < NEWTON_STEPS; count++) {
    const { score, information } = derivatives(table, theta);
    const step = solve(information, score);
    theta = [theta[0] + step[0], theta[1] + step[1]];
    if (Math.hypot(...step) < 1e-7) break;
  }
  return theta;
}

/**
 * `count` surveys, each of `size` voters drawn in proportion to `table`. Each has its own stream of
 * numbers, so a larger survey keeps the voters that it had, and the fits move smoothly.
 */
export function surveys(table, size, count) {
  const cells = table.flat();
  const edges = cells.map((_, cell) => sum(cells.slice(0, cell + 1)) / sum(cells));
  return range(count).map((index) => {
    const counts = cells.map(() => 0);
    for (let voter = 0; voter < size; voter++) {
      const draw = uniform(index * 2 ** 16 + voter);
      let cell = 0;
      while (edges[cell] <= draw) cell++;
      counts[cell]++;
    }
    return table.map((_, k) => counts.slice(2 * k, 2 * k + 2));
  });
}

/** A number in [0, 1) that depends only on `counter`, by MurmurHash3's final mixing. */
function uniform(counter) {
  let bits = Math.imul(counter + 1, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const squaredLength = (matrix, error) => dot(error, matrixTimes(matrix, error));

export function standardErrors([[a, b], [, c]]) {
  return [c, a].map((entry) => Math.sqrt(entry / (a * c - b * b)));
}

/** The errors e for which eᵀ matrix e = LIMIT. */
export function ellipse([[a, b], [, c]]) {
  return range(72).map((k) => {
    const [u, v] = [Math.cos, Math.sin].map((wave) => Math.sqrt(LIMIT) * wave((k * Math.PI) / 36));
    const slope = v / Math.sqrt(c - (b * b) / a);
    return [u / Math.sqrt(a) - (b / a) * slope, slope];
  });
}
