// Temperature and top-p, on logits that are sorted and stand in groups.

import { dot, scale, sum } from "../drawing/math.js";

/** The mean of exp(z / T) in a group. Its level is one logit, or [high, low, share of high]. */
function meanWeight(level, temperature) {
  if (!Array.isArray(level)) return Math.exp(level / temperature);
  const [high, low, share] = level;
  return share * Math.exp(high / temperature) + (1 - share) * Math.exp(low / temperature);
}

/** What a sampler makes of a row. `sizes` counts the tokens that share each of its `levels`. */
export function sampler({ levels }, sizes, temperature, topP) {
  const weights = levels.map((level) => meanWeight(level, temperature));
  const total = dot(weights, sizes);
  const each = scale(weights, 1 / total);
  let [rank, reached] = [0, 0];
  const stairs = [];
  const kept = sizes.map((size, group) => {
    const wanted = topP === 1 ? size : reached < topP ? (topP - reached) / each[group] : 0;
    if (size === 1) stairs.push([rank + 1, reached]);
    [rank, reached] = [rank + size, reached + size * each[group]];
    stairs.push([rank, reached]);
    return Math.min(Math.ceil(wanted), size);
  });
  const [count, share] = [sum(kept), dot(kept, each)];
  return {
    count,
    /** A cut inside a group can only be placed roughly. */
    isExact: topP === 1 || sizes[kept.findLastIndex((some) => some > 0)] === 1,
    stairs,
    /** The chance of drawing the token that has this rank, and this gap to the largest logit. */
    chance: ({ rank, gap }) => (rank > count ? 0 : Math.exp(gap / temperature) / total / share),
  };
}
