// One level track for each class, on a common scale. A point is [value, class].

import { color, formatNumber } from "./dom.js";
import { AXIS, GRID, ticks } from "./frames.js";
import { addHandle } from "./handles.js";
import { clamp, range } from "./math.js";

const MARGIN = { left: 36, right: 54, bottom: 20 };
const LONGEST = 440;
const SUBSCRIPTS = "₁₂₃₄₅₆₇₈₉";

export const subscripted = (symbol, k) => symbol + SUBSCRIPTS[k];

function fitTracks([low, high], count, width, height) {
  const room = width - MARGIN.left - MARGIN.right;
  const length = clamp(room, 1, LONGEST);
  const [left, unit] = [MARGIN.left + (room - length) / 2, length / (high - low)];
  const spacing = (height - MARGIN.bottom) / count;
  return {
    length,
    clip: { x: 0, y: 0, width, height },
    toPixel: ([value, k]) => [left + (value - low) * unit, (k + 0.5) * spacing],
    fromPixel: ([x, y]) => [clamp(low + (x - left) / unit, low, high), y / spacing - 0.5],
    holds: () => true,
  };
}

function drawTracks(pen, { limits, labels, values }) {
  const ends = [-0.4, labels.length - 0.6];
  for (const { value, text } of ticks(limits, pen.view.length)) {
    const gridLine = ends.map((row) => [value, row]);
    pen.line(gridLine, value === 0 ? AXIS : GRID);
    pen.label(gridLine[1], text, { offset: [0, 11], kind: "tick" });
  }
  values().forEach((value, k) => {
    const number = { color: color(k), offset: [MARGIN.right - 2, 0], anchor: "end" };
    pen.label([limits[0], k], labels[k], { offset: [-15, 0], anchor: "end", kind: "formula" });
    pen.label([limits[1], k], formatNumber(value), number);
  });
}

/** Tracks that span `limits`, with `labels` on their left and `values()` on their right. */
export const tracks = (options) => ({
  fit: (width, height) => fitTracks(options.limits, options.labels.length, width, height),
  draw: (pen) => drawTracks(pen, options),
  centred: true,
});

export function drawTrack(pen, k, ends, style) {
  const points = ends.map((value) => [value, k]);
  pen.line(points, { color: color(k), width: 3, ...style });
}

/** Put a handle on each track, at its entry of `values()`. A move calls `setValue(k, value)`. */
export function addTrackHandles(panel, { noun, values, setValue }) {
  for (const k of range(values().length)) {
    addHandle(panel, {
      label: `${noun} ${k + 1}`,
      color: color(k),
      at: () => [values()[k], k],
      moveTo: ([value]) => setValue(k, value),
      describe: () => `${noun} ${k + 1} is ${formatNumber(values()[k])}`,
    });
  }
}
