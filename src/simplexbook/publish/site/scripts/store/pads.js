// How scratchpads are kept. A pad is two texts, {given, chain}, and neither means much alone.
// The open pad is the drafts of two records. A third holds the earlier pads, each as one text.

import { merged, soundPart } from "./records.js";

export const GIVEN_KEY = "scratchpad:given";
export const CHAIN_KEY = "scratchpad";
export const EARLIER_KEY = "scratchpad:earlier";
export const PAD_KEYS = [GIVEN_KEY, CHAIN_KEY, EARLIER_KEY];

export const padAsText = ({ given, chain }) => new URLSearchParams({ given, chain }).toString();

export const isBlankPad = ({ given, chain }) => !(given + chain).trim();

export function padFrom(text) {
  const fields = new URLSearchParams(text);
  return fields.has("chain") && { given: fields.get("given") ?? "", chain: fields.get("chain") };
}

/** `get` gives the record for a key. */
export function openPad(get) {
  return { given: get(GIVEN_KEY).draft ?? "", chain: get(CHAIN_KEY).draft ?? "" };
}

/** The pad that was edited last stays open, with its own check. The other joins the earlier ones. */
export function mergedPads(ours, theirs) {
  const edited = (get) =>
    isBlankPad(openPad(get))
      ? -1
      : Math.max(get(GIVEN_KEY).edited ?? 0, get(CHAIN_KEY).edited ?? 0);
  const [later, earlier] = edited(theirs) > edited(ours) ? [theirs, ours] : [ours, theirs];
  const [open, closed] = [later, earlier].map(openPad);
  const isSame = padAsText(open) === padAsText(closed);

  function half(key) {
    if (isSame) return merged(later(key), earlier(key));
    const { draft, edited, answer, verdict, checked } = later(key);
    const rest = merged(later(key), { ...earlier(key), draft: undefined, edited: undefined });
    return soundPart({ ...rest, draft, edited, answer, verdict, checked });
  }

  const shelf = merged(ours(EARLIER_KEY), theirs(EARLIER_KEY));
  if (!isSame && !isBlankPad(closed)) {
    const pads = new Set([padAsText(closed), ...(shelf.others ?? [])]);
    shelf.others = [...pads].filter((text) => text !== padAsText(open));
  }
  return [
    [GIVEN_KEY, half(GIVEN_KEY)],
    [CHAIN_KEY, half(CHAIN_KEY)],
    [EARLIER_KEY, shelf],
  ].filter(([key, record]) => Object.keys({ ...ours(key), ...record }).length);
}
