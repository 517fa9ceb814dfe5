// What is kept about one task, in format 1, and how two such records become one.
// docs/website.md describes each field.

export const FORMAT = 1;

const VERDICTS = ["right", "wrong", "unfinished", "unread"];
const TIMES = ["edited", "checked", "solved", "missed", "revealed", "reviewed"];

const isText = (value) => typeof value === "string";
const isCount = (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 52;
const FIELDS = {
  draft: isText,
  round: isCount,
  others: (value) => Array.isArray(value) && value.every(isText),
  rounds: (value) => Array.isArray(value) && value.every(isCount),
  answer: isText,
  verdict: (value) => VERDICTS.includes(value),
  checkedRound: isCount,
  solvedRound: isCount,
  ...Object.fromEntries(TIMES.map((name) => [name, isCount])),
};

export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value of some JSON, or undefined. */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The fields of `value` that are known and well formed. */
export function soundPart(value) {
  const names = isObject(value) ? Object.keys(FIELDS).filter((n) => FIELDS[n](value[n])) : [];
  return Object.fromEntries(names.map((name) => [name, value[name]]));
}

export function isSound(value) {
  const fits = ([name, test]) => !(name in value) || test(value[name]);
  return isObject(value) && Object.entries(FIELDS).every(fits);
}

/** Now, or just after the record's last event if another computer's clock was ahead. */
export function nextTime(record) {
  return Math.max(Date.now(), ...TIMES.map((name) => (record[name] ?? 0) + 1));
}

/** Each draft as {text, round}, beginning with the one in the field. */
export function draftsOf({ draft, round, others = [], rounds = [] }) {
  return [
    { text: draft, round },
    ...others.map((text, n) => ({ text, round: rounds[n] ?? round })),
  ];
}

export const isSameRound = (one = 0, other = 0) => one === other;

/** The drafts after typing, which replaces only the text that was `seen`. Any other goes behind. */
export function typedOver(record, seen, typed) {
  const [kept, ...others] = draftsOf(record);
  const isReplaced = [seen, typed.text].includes(kept.text) && isSameRound(kept.round, typed.round);
  return [typed, ...(isReplaced ? [] : [kept]), ...others];
}

/** The round of the last check. With no `checkedRound`, an edit since then may have changed it. */
function roundOfCheck({ checkedRound, round, checked = 0, edited = 0 }) {
  if (checkedRound !== undefined) return checkedRound;
  if (round === undefined) return 0;
  return checked >= edited ? round : undefined;
}

/** Whether the last check was of the draft in the field, in its round. */
export function isDraftChecked(record) {
  const { draft, answer, round = 0 } = record;
  return answer !== undefined && draft === answer && round === roundOfCheck(record);
}

const nameOf = ({ text, round = 0 }) => `${round} ${text}`;

/** The fields that show the first of these drafts, and keep each of the rest once. */
export function holding([shown, ...rest]) {
  const named = rest.filter(({ text }) => text?.trim()).map((draft) => [nameOf(draft), draft]);
  const others = [...new Map(named).values()];
  const rounds = others.map(({ round = 0 }) => round);
  return {
    draft: shown.text,
    round: shown.round,
    others: others.length ? others.map(({ text }) => text) : undefined,
    rounds: rounds.some((round) => round !== (shown.round ?? 0)) ? rounds : undefined,
  };
}

/** The later draft and the later check win. Every other draft is kept in `others`. */
export function merged(ours, theirs) {
  const later = (time) => ((theirs[time] ?? 0) > (ours[time] ?? 0) ? theirs : ours);
  const latest = [later("edited"), ours, theirs].find(({ draft }) => draft !== undefined);
  const [shown] = draftsOf(latest ?? later("edited"));
  const rest = [ours, theirs].flatMap(draftsOf).filter((draft) => nameOf(draft) !== nameOf(shown));
  const check = later("checked");
  const isOfAnotherRound = check.answer !== undefined && check.round !== shown.round;
  const times = TIMES.map((name) => [name, later(name)[name]]);
  return soundPart({
    ...holding([shown, ...rest]),
    answer: check.answer,
    verdict: check.verdict,
    checkedRound: isOfAnotherRound ? roundOfCheck(check) : check.checkedRound,
    solvedRound: later("solved").solvedRound,
    ...Object.fromEntries(times),
  });
}

/** "solved", "revealed", "missed", "started" or "new". */
export function stateOf(record) {
  const state = ["solved", "revealed", "missed"].find((name) => record[name]);
  return state ?? (record.draft?.trim() ? "started" : "new");
}

export function needsReview({ missed = 0, revealed = 0, reviewed = 0 }) {
  return Math.max(missed, revealed) > reviewed;
}
