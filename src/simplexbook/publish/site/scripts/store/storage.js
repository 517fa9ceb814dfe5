// The records in `localStorage`, an item for each. What the browser refuses is held in memory, and
// is tried again with every later write. A write stores all of its records or none, so that one
// draft never replaces another whose new place could not be stored.
//
// Books may be served in turn at one address, so an item's name holds the book's title and id.
// Release 5c7ea31 had neither. A book that those records fit reads them, and never changes them.

import { allTasks, book, root } from "../book.js";
import { PAD_KEYS, mergedPads } from "./pads.js";
import { FORMAT, merged, parsed, soundPart } from "./records.js";

const UNTITLED = `simplexbook ${FORMAT} ${root.pathname} `;
const TITLED = `simplexbook ${FORMAT} titled ${root.pathname} `;
const prefixOf = (title) => `${TITLED}${encodeURIComponent(title)} `;
const OUR_TITLE = book.id ? `${book.title} (${book.id})` : book.title;
const PREFIX = prefixOf(OUR_TITLE);
const CLEARED = `simplexbook cleared ${PREFIX}`;
const unsaved = new Map();
// For each unsaved record, the item that it was made from.
const replaced = new Map();

function named(name) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

function keysUnder(prefix) {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
    return names.map((name) => name.slice(prefix.length));
  } catch {
    return [];
  }
}

const recordIn = (text) => soundPart(parsed(text));

/** Whether one key has a hash of this book's text, or at least half are of this book's tasks. */
function fitsThisBook(keys) {
  const ours = new Set(allTasks.flatMap(({ key, alias }) => [key, alias]));
  const tasks = keys.filter((key) => !PAD_KEYS.includes(key));
  const known = tasks.filter((key) => ours.has(key));
  return known.some((key) => /:[0-9a-f]{6,}$/.test(key)) || 2 * known.length >= tasks.length;
}

const fits = fitsThisBook(keysUnder(UNTITLED));
const inherits = () => fits && named(CLEARED) === null;
const item = (key) => named(PREFIX + key) ?? (inherits() ? named(UNTITLED + key) : null);
const stored = (key) => recordIn(item(key));
const storedKeys = () => [...keysUnder(PREFIX), ...(inherits() ? keysUnder(UNTITLED) : [])];

/** {title, records} for the other progress at this address. `title` is null if none was stored. */
function others() {
  const titles = new Set(keysUnder(TITLED).map((rest) => decodeURIComponent(rest.split(" ")[0])));
  titles.delete(OUR_TITLE);
  return [...titles, ...(fits ? [] : [null])].map((title) => {
    const prefix = title === null ? UNTITLED : prefixOf(title);
    const entries = keysUnder(prefix).map((key) => [key, recordIn(named(prefix + key))]);
    return { title, records: Object.fromEntries(entries) };
  });
}

const read = (key) => unsaved.get(key) ?? stored(key);

/** [key, record] for each of `keys`: ours, merged with the one that `theirs` gives. */
function mergedWith(theirs, keys) {
  const tasks = keys.filter((key) => !PAD_KEYS.includes(key));
  const pads = tasks.length < keys.length ? mergedPads(read, theirs) : [];
  return [...tasks.map((key) => [key, merged(read(key), theirs(key))]), ...pads];
}

function hold(entries) {
  for (const [key, record] of entries) {
    if (!unsaved.has(key)) replaced.set(key, item(key));
    unsaved.set(key, record);
  }
}

function write(entries) {
  hold(entries);
  const overtaken = [...unsaved.keys()].filter((key) => item(key) !== replaced.get(key));
  const records = new Map([...unsaved, ...mergedWith(stored, overtaken)]);
  const undo = [];
  try {
    for (const [key, record] of records) {
      const before = named(PREFIX + key);
      localStorage.setItem(PREFIX + key, JSON.stringify(record));
      undo.unshift([key, before]);
    }
    unsaved.clear();
  } catch {
    for (const [key, before] of undo) {
      if (before === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, before);
    }
  }
}

export const storage = {
  read,
  write,
  others,
  merge: (records) => write(mergedWith((key) => records.get(key) ?? {}, [...records.keys()])),
  keys: () => [...new Set([...storedKeys(), ...unsaved.keys()])].sort(),
  isKept: () => unsaved.size === 0,

  isBlocked() {
    try {
      return !localStorage;
    } catch {
      return true;
    }
  },

  clear() {
    for (const key of keysUnder(PREFIX)) localStorage.removeItem(PREFIX + key);
    if (inherits() && keysUnder(UNTITLED).length) localStorage.setItem(CLEARED, "");
    unsaved.clear();
  },

  /** Calls `watcher` with the key that another tab changed, or with null if any may have. */
  watch(watcher) {
    addEventListener("storage", ({ key }) => {
      if (key === null || key === CLEARED) watcher(null);
      else if (key.startsWith(PREFIX)) watcher(key.slice(PREFIX.length));
    });
    addEventListener("pageshow", ({ persisted }) => persisted && watcher(null));
  },
};
