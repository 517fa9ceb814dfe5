// One level axis with room above it. A point is [value, pixels above the axis].

import { AXIS, ticks } from "./frames.js";
import { clamp } from "./math.js";

const MARGIN = { side: 16, bottom: 44 };
// Its numbers are longer than a plane's.
const TICK_DENSITY = 0.8;

function fitLine([low, high], width, height) {
  const length = Math.max(width - 2 * MARGIN.side, 1);
  const unit = length / (high - low);
  return {
    length,
    clip: { x: 0, y: 0, width, height },
    toPixel: ([value, up]) => [MARGIN.side + (value - low) * unit, height - MARGIN.bottom - up],
    fromPixel: ([x]) => [clamp(low + (x - MARGIN.side) / unit, low, high), 0],
    holds: () => true,
  };
}

function drawLine(pen, [low, high], label) {
  const ends = [low, high].map((value) => [value, 0]);
  pen.line(ends, { ...AXIS, width: 2 });
  for (const { value, text } of ticks([low, high], TICK_DENSITY * pen.view.length)) {
    const mark = [0, -5].map((up) => [value, up]);
    pen.line(mark, AXIS);
    pen.label([value, 0], text, { offset: [0, 17], kind: "tick" });
  }
  pen.label([(low + high) / 2, 0], label, { offset: [0, 34], kind: "formula" });
}

export const numberLine = ({ limits, label }) => ({
  fit: (width, height) => fitLine(limits, width, height),
  draw: (pen) => drawLine(pen, limits, label),
});
