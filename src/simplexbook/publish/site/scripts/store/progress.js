// The reader's progress: one record for each key, such as "exercise:3.2" or "scratchpad".
//
//   progress.get(key)                      the record, or {}; its `draft` and `verdict` are text
//   progress.saveDrafts({ [key]: fields }) keeps what is being typed: `draft`, and any others
//   progress.saveResult(key, text, reply, round)
//                                          "right" solves, unless it is a `leap` or the solution
//                                          was seen first;
//                                          "wrong" before that is a miss; `round` is optional
//   progress.reveal(key)                   notes that the solution was seen while it was still due
//   progress.watch((key, isRemote) => …)   any change; `key` is null if all may have changed,
//                                          and `isRemote` says that this page's fields are behind
//   progress.isKept()                      false while the browser refuses to store something
//
// A key "derivation:3.4" counts for that derivation on the progress page and in the review.
// Each record is read afresh before each change, so tabs do not collide.

import { allTasks } from "../book.js";
import { hasSeenSolution, isUnderReview } from "./attempt.js";
import { merged, needsReview, nextTime, soundPart } from "./records.js";
import { storage } from "./storage.js";

const get = storage.read;
const watchers = [];
let isTypedSinceFile = false;

function tell(key, isRemote) {
  for (const watcher of watchers) watcher(key, isRemote);
}

function change(keys, fieldsAt) {
  const changed = (key, record) => ({ ...record, ...fieldsAt(nextTime(record), record, key) });
  storage.write(keys.map((key) => [key, soundPart(changed(key, get(key)))]));
  for (const key of keys) tell(key, false);
}

/** Moves each record that was saved under a task's alias to the task's key. */
function adoptAliases() {
  for (const { key, alias } of allTasks) {
    if (!alias || !Object.keys(get(alias)).length) continue;
    storage.write([
      [key, merged(get(key), get(alias))],
      [alias, {}],
    ]);
  }
}

export const progress = {
  get,
  isBlocked: storage.isBlocked,
  isKept: storage.isKept,
  others: storage.others,
  watch: (watcher) => watchers.push(watcher),

  saveDrafts(fields) {
    isTypedSinceFile = true;
    change(Object.keys(fields), (now, _, key) => ({ ...fields[key], edited: now }));
  },

  saveResult(key, answer, { verdict, leap }, round) {
    // The solution is for the numbers in the text, which are round 0.
    const isSolved = verdict === "right" && !leap && (round > 0 || !hasSeenSolution(key));
    const { solved, solvedRound = 0 } = get(key);
    const isMissed = verdict === "wrong" && !(solved && solvedRound === (round ?? 0));
    change([key], (now) => ({
      answer,
      verdict,
      checked: now,
      checkedRound: round,
      ...(isMissed && { missed: now }),
      ...(isSolved && { solved: now, solvedRound: round }),
      ...(isSolved && isUnderReview(key) && { reviewed: now }),
    }));
  },

  reveal(key) {
    const isDue = !get(key).solved || (isUnderReview(key) && needsReview(get(key)));
    if (isDue) change([key], (now) => ({ revealed: now }));
  },

  /** Every record, for a file. */
  handOver() {
    isTypedSinceFile = false;
    const entries = storage.keys().map((key) => [key, get(key)]);
    return Object.fromEntries(entries.filter(([, record]) => Object.keys(record).length));
  },

  merge(records) {
    storage.merge(new Map(Object.entries(records)));
    adoptAliases();
    tell(null, true);
  },

  clear() {
    storage.clear();
    tell(null, true);
  },
};

adoptAliases();
storage.watch((key) => tell(key, true));
// The browser asks before it leaves a page that holds the only copy of something typed.
addEventListener("beforeunload", (event) => {
  if (isTypedSinceFile && !storage.isKept()) event.preventDefault();
});
