// Progress as a file. A file that is refused changes nothing.

import { book } from "../book.js";
import { downloadJson } from "../dom.js";
import { progress } from "./progress.js";
import { FORMAT, isObject, isSound, parsed } from "./records.js";

const KIND = "simplexbook progress";
const MOST_MEGABYTES = 10;
const MOST_RECORDS = 5000;

export function saveFile() {
  const content = { kind: KIND, format: FORMAT, book: book.title, records: progress.handOver() };
  downloadJson("simplexbook-progress.json", content);
}

/** Merges `file` into the progress and counts its records, or throws an error fit to show. */
export async function loadFile(file) {
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw new Error(`It is over ${MOST_MEGABYTES} MB, which is too large for a progress file.`);
  }
  const records = recordsIn(await file.text());
  progress.merge(records);
  return Object.keys(records).length;
}

function recordsIn(text) {
  const content = parsed(text);
  if (content?.kind !== KIND) {
    throw new Error(
      content === undefined && text.includes(KIND)
        ? "It is damaged, or was cut short. Save it again where it was made."
        : "It is not a progress file. Choose one that “Save to a file” made.",
    );
  }
  const { format, records } = content;
  if (Number.isInteger(format) && format > FORMAT) {
    throw new Error(`It has format ${format}, from a newer edition. This one reads ${FORMAT}.`);
  }
  const isWhole = format === FORMAT && typeof content.book === "string" && isObject(records);
  if (!isWhole || !Object.values(records).every(isSound)) {
    throw new Error("It is damaged. Save it again where it was made.");
  }
  if (content.book !== book.title) {
    throw new Error(`It belongs to another book, “${content.book.slice(0, 100)}”.`);
  }
  if (Object.keys(records).length > MOST_RECORDS) {
    throw new Error(`It has over ${MOST_RECORDS} records, which is too many for a progress file.`);
  }
  return records;
}
