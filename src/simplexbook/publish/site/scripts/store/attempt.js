// A review is one fresh attempt at one task. The page's address names the task, as `review`, and
// the time at which the attempt began, as `since`, so a reload goes on with the same attempt.

import { nextTime } from "./records.js";
import { storage } from "./storage.js";

const address = new URL(location.href);
const keyUnderReview = address.searchParams.get("review");

if (keyUnderReview && !(Number(address.searchParams.get("since")) > 0)) {
  address.searchParams.set("since", nextTime(storage.read(keyUnderReview)));
  history.replaceState(history.state, "", address);
}

/** Whether the reader came to this page from the review, to try `key` afresh. */
export function isUnderReview(key) {
  return key === keyUnderReview;
}

/** Whether `time` lies before the review of `key` that is under way. False if there is none. */
export function isBeforeReview(key, time = 0) {
  return isUnderReview(key) && time < Number(address.searchParams.get("since"));
}

/** Whether the reader has seen the solution: in a review, since it began, and otherwise ever. */
export function hasSeenSolution(key) {
  const { revealed } = storage.read(key);
  return Boolean(revealed) && !isBeforeReview(key, revealed);
}
