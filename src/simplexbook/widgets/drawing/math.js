// Vectors are plain arrays. The links and log-ratios mirror the Python functions of the same
// names, for one row and with their default arguments.

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const linspace = (first, last, count) =>
  range(count).map((index) => first + ((last - first) * index) / (count - 1));
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const sum = (u) => u.reduce((total, value) => total + value, 0);
export const add = (u, v) => u.map((value, k) => value + v[k]);
export const subtract = (u, v) => u.map((value, k) => value - v[k]);
export const scale = (u, factor) => u.map((value) => value * factor);
export const dot = (u, v) => sum(u.map((value, k) => value * v[k]));
export const distance = (u, v) => Math.hypot(...subtract(u, v));
export const centre = (u) => u.map((value) => value - sum(u) / u.length);

export const matrixTimes = (rows, u) => rows.map((row) => dot(row, u));
export const combineRows = (rows, weights) =>
  rows.map((row, k) => scale(row, weights[k])).reduce(add);

export const oneHot = (label, numClasses) => range(numClasses).map((k) => Number(k === label));
export const closure = (parts) => scale(parts, 1 / sum(parts));

export function softmax(logits) {
  const largest = Math.max(...logits);
  return closure(logits.map((logit) => Math.exp(logit - largest)));
}

export function logSumExp(logits) {
  const largest = Math.max(...logits);
  return largest + Math.log(sum(logits.map((logit) => Math.exp(logit - largest))));
}

/** The corners of a regular polygon on the unit circle. The first comes again at the end. */
export const unitCircle = (sides) =>
  linspace(0, 2 * Math.PI, sides + 1).map((angle) => [Math.cos(angle), Math.sin(angle)]);

export function helmertBasis(numParts) {
  return range(numParts - 1).map((row) => {
    const size = row + 1;
    const contrast = range(numParts).map((k) => (k < size ? 1 : k === size ? -size : 0));
    return scale(contrast, 1 / Math.sqrt(size * (size + 1)));
  });
}

export const clr = (parts) => centre(parts.map(Math.log));
export const alr = (parts) =>
  parts.slice(0, -1).map((part) => Math.log(part) - Math.log(parts.at(-1)));
export const alrInv = (coordinates) => softmax([...coordinates, 0]);
export const ilr = (parts) => matrixTimes(helmertBasis(parts.length), clr(parts));
export const ilrInv = (y) => softmax(combineRows(helmertBasis(y.length + 1), y));

/** The nearest point to `u`, in Euclidean distance, whose parts sum to 1 and are all ≥ `floor`. */
export function nearestInSimplex(u, floor) {
  const spare = 1 - floor * u.length;
  const descending = u.map((value) => value - floor).sort((a, b) => b - a);
  const shifts = descending.map((_, k) => (sum(descending.slice(0, k + 1)) - spare) / (k + 1));
  const shift = Math.max(...shifts);
  return u.map((value) => Math.max(value - shift, floor));
}

export const sigmoid = (z) => 1 / (1 + Math.exp(-z));
export const logSigmoid = (z) => Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
export const bernoulliLoglik = (z, p) => p * logSigmoid(z) + (1 - p) * logSigmoid(-z);
export const argmax = (u) => u.indexOf(Math.max(...u));

/** The part of a convex polygon on which the linear function `height` is at least 0. */
export const clipPolygon = (corners, height) =>
  corners.flatMap((here, index) => {
    const next = corners[(index + 1) % corners.length];
    const [from, to] = [height(here), height(next)];
    const kept = from >= 0 ? [here] : [];
    if (from >= 0 === to >= 0) return kept;
    return [...kept, add(here, scale(subtract(next, here), from / (from - to)))];
  });

/** Factor a positive definite matrix once, by Cholesky, for a function that solves with it. */
export function solver(matrix) {
  const lower = [];
  const forward = (u) =>
    u.reduce((y, value, i) => (y.push((value - dot(y, lower[i])) / lower[i][i]), y), []);
  for (const [i, row] of matrix.entries()) {
    const left = forward(row.slice(0, i));
    lower.push([...left, Math.sqrt(Math.max(row[i] - dot(left, left), Number.MIN_VALUE))]);
  }
  return (u) => {
    const x = forward(u);
    for (let i = x.length - 1; i >= 0; i--) {
      x[i] /= lower[i][i];
      for (let j = 0; j < i; j++) x[j] -= lower[i][j] * x[i];
    }
    return x;
  };
}
