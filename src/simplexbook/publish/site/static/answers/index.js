// Everything on a page that takes an answer or shows progress. The build joins these modules into
// one plain script, since a page that is opened as a file may not load modules. The joiner knows
// only `import { a, b } from "./x.js";` and `export` before a const, function or class.

import { offerBreaksInCode } from "./breaks.js";
import { mountCells } from "./cells.js";
import { mountExercises } from "./exercises.js";
import { showOverview } from "./overview.js";
import { mountPractice } from "./practice.js";
import { showReviewBar } from "./review.js";
import { mountScratchpad } from "./scratchpad.js";
import { keepSelfChecks } from "./self-checks.js";
import { markSidebar } from "./sidebar.js";

offerBreaksInCode();
mountCells();
mountExercises();
mountPractice();
mountScratchpad();
keepSelfChecks();
markSidebar();
showOverview();
showReviewBar();
