// The scratchpad. A pad is two texts, {given, chain}, which only the grammar ever reads.
// Its examples and the book's definitions are taken from the page, where they can be read too.

import { button, element } from "../dom.js";
import { optionGroup } from "../fields/field.js";
import { isBlankPad, padAsText, padFrom } from "../store/pads.js";
import { progress } from "../store/progress.js";
import { earlierPads, padEditor } from "./editor.js";
import { exportTools } from "./exports.js";

function padOfExample(block) {
  const [chain, given = ""] = block.querySelector("pre").textContent.trim().split("\n\n").reverse();
  return { given, chain };
}

function presetButtons({ given, setGiven }) {
  const buttons = [...document.querySelectorAll("table.presets tbody tr")].map(({ cells }) =>
    button(cells[0].textContent, () => {
      const present = given.input.value.split(/[;\n]/).map((row) => row.trim());
      const added = cells[1].textContent.split("; ").filter((row) => !present.includes(row.trim()));
      setGiven([given.input.value.trimEnd(), ...added].join("\n").trim());
    }),
  );
  return element("div", {}, ...optionGroup("Add from the book", buttons));
}

/** Opening a link or an example puts the reader's own pad aside, and never over it. */
function shelf({ pad, open }, examples) {
  const back = button("Earlier draft", () => replace(padFrom(earlierPads()[0]) || pad(), true));

  function replace(next, isGoingBack) {
    const own = padAsText(pad());
    const isOwn = !isBlankPad(pad()) && !examples.map(padAsText).includes(own);
    const rest = earlierPads().slice(isGoingBack ? 1 : 0);
    const kept = !isOwn ? rest : isGoingBack ? [...rest, own] : [own, ...rest];
    const others = kept.filter((text) => text !== padAsText(next));
    open(next, others);
  }

  const showBack = () => (back.hidden = !earlierPads().length);
  progress.watch(showBack);
  showBack();
  return { back, replace };
}

export function mountScratchpad() {
  const box = document.querySelector("[data-scratchpad]");
  if (!box) return;
  const blocks = [...document.querySelectorAll("div.example")];
  const editor = padEditor();
  const { back, replace } = shelf(editor, blocks.map(padOfExample));
  const { tools, shown } = exportTools(editor);
  tools.append(back);
  box.classList.add("answer-box");
  box.replaceChildren(
    presetButtons(editor),
    editor.given.element,
    editor.form.element,
    tools,
    shown,
  );

  for (const block of blocks) {
    const tryIt = () => {
      replace(padOfExample(block));
      box.scrollIntoView();
      box.querySelector(".answer-check").focus({ preventScroll: true });
      editor.form.check();
    };
    block.after(element("p", {}, button("Check it in the scratchpad", tryIt)));
  }

  function openLink() {
    const linked = padFrom(location.hash.slice(1));
    if (!linked) return;
    replace(linked);
    history.replaceState(null, "", location.pathname);
  }

  addEventListener("hashchange", openLink);
  openLink();
}
