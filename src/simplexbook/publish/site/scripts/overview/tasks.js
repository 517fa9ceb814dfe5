// The book's tasks, with what the reader has done about them.

import { progress } from "../store/progress.js";

export const STATE_WORDS = {
  solved: "solved",
  revealed: "solution seen",
  missed: "missed",
  started: "started",
  new: "not tried",
};

export function nameOf({ kind, name, title }) {
  const names = {
    exercise: `Exercise ${name}`,
    question: `Self-check question ${name}`,
    derivation: name ? `Derivation (${name})` : `A derivation in “${title}”`,
  };
  return names[kind];
}

/** Exercises and self-check questions count. Practising a derivation is extra. */
export function tally(tasks) {
  const counted = tasks.filter(({ kind }) => kind !== "derivation");
  const solved = counted.filter(({ key }) => progress.get(key).solved);
  return { solved: solved.length, total: counted.length };
}
