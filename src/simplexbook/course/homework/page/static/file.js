// The answer file, which answer_file.py reads.

import { downloadJson } from "./site/dom.js";
import { isObject, parsed } from "./site/store/records.js";

const MOST_BYTES = 5e6;

export const homework = window.simplexbookHomework;

/** Saves the file, and returns its name. */
export function saveAnswers(student, answers) {
  const { kind, format, name, shown } = homework;
  const safe = student.normalize("NFKD").split("@")[0].match(/[A-Za-z0-9]+/g)?.join("-") ?? "answers";
  const fileName = `${name}-${safe.slice(0, 40)}.json`;
  downloadJson(fileName, { kind, format, homework: name, shown, student, answers });
  return fileName;
}

/** The file's content, or an error that is fit to show. */
export async function answersIn(file) {
  const content = file.size <= MOST_BYTES ? parsed(await file.text()) : undefined;
  if (content?.kind !== homework.kind) {
    throw new Error("It is damaged, or is not a file that “Save my answers” made.");
  }
  const { format, student, answers } = content;
  if (format > homework.format) throw new Error("It is from a newer edition of this page.");
  const isText = (value) => typeof value === "string";
  const isWhole = isObject(answers) && [student, ...Object.values(answers)].every(isText);
  if (format !== homework.format || !isWhole || student.length > homework.longestId) {
    throw new Error("It is damaged. Save it again where it was made.");
  }
  if (content.homework !== homework.name) {
    throw new Error(`It is for ${String(content.homework).slice(0, 40)}, and this is ${homework.name}.`);
  }
  return content;
}
