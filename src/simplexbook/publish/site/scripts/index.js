// Everything on a page that takes an answer or shows progress. The build joins these modules into
// one plain script, since a page that is opened as a file may not load modules. The joiner knows
// only `import { a, b } from "./x.js";` and `export` before a const, function or class.

import { mountCells } from "./cells/cells.js";
import { mountExercises } from "./exercises/exercises.js";
import { mountPractice } from "./exercises/practice.js";
import { keepSelfChecks } from "./exercises/self-checks.js";
import { offerBreaksInCode } from "./fields/breaks.js";
import { showOverview } from "./overview/overview.js";
import { showReviewBar } from "./overview/review.js";
import { markSidebar } from "./overview/sidebar.js";
import { mountScratchpad } from "./scratchpad/scratchpad.js";

offerBreaksInCode();
mountCells();
mountExercises();
mountPractice();
mountScratchpad();
keepSelfChecks();
markSidebar();
showOverview();
showReviewBar();
