// Starts a deck: typesets it, fits each slide to its frame, and shares the keys with live figures.

const FONT_SIZES = { largest: 36, smallest: 20 };
// At the first scale, frame.css's 15 px type is 24 px.
const FIGURE_SCALES = [1.6, 1.5, 1.4, 1.3, 1.2, 1.1, 1];
const STAGE_HEIGHTS = { most: 360, least: 170, step: 10 };
// Room for a read-out that takes a second line while the figure is in use.
const FIGURE_SLACK = 12;
const SPEAKERS_STYLES = new URL("speaker.css", document.currentScript.src);

const overflows = (box) =>
  box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

/** Use the largest type that fits, since the lecturer's fonts may not be the author's. */
function fitText(body) {
  for (let size = FONT_SIZES.largest; size >= FONT_SIZES.smallest; size -= 1) {
    body.style.fontSize = `${size}px`;
    if (![body, ...body.children].some(overflows)) return;
  }
}

/** Lay a figure out to fill its room at `scale`, and say whether it fits. */
function layOut(frame, scale, stageHeight) {
  const [room, page] = [frame.parentElement, frame.contentDocument.body];
  page.style.setProperty("--stage-height", `${stageHeight}px`);
  Object.assign(frame.style, { scale, width: `${Math.floor(room.clientWidth / scale)}px` });
  const height = page.offsetHeight + FIGURE_SLACK;
  frame.style.height = `${height}px`;
  return height * scale <= room.clientHeight;
}

/** Keep the type large, and lower the pictures to fit. Only a crowded figure gets smaller type. */
function fitFigure(frame) {
  const { most, least, step } = STAGE_HEIGHTS;
  const scale = FIGURE_SCALES.find((scale) => layOut(frame, scale, least)) ?? FIGURE_SCALES.at(-1);
  let height = most;
  while (!layOut(frame, scale, height) && height > least) height -= step;
}

function leaveFigure() {
  document.activeElement.blur();
  window.focus();
}

// A click leaves the focus on a button. Space presses only one that the keyboard has reached.
let lastClicked;

/** A key that the figure has no use for goes to the deck, so a clicker always turns the slide. */
function passKeyOn(event) {
  const { key, target } = event;
  if (key === "Tab") lastClicked = undefined;
  const isForFigure =
    event.defaultPrevented ||
    ["Tab", "Enter", "Shift"].includes(key) ||
    (key === " " && target.matches("button") && target !== lastClicked) ||
    (["Home", "End"].includes(key) && target.matches("input"));
  if (isForFigure || event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "Escape") leaveFigure();
  else if (!document.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
}

/** Alt with an arrow moves by a whole slide, even from a handle or a slider. */
function passSlideKeyOn(event) {
  if (!event.altKey || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  event.stopPropagation();
  document.dispatchEvent(new KeyboardEvent("keydown", event));
}

async function startFigure(frame) {
  await frame.contentWindow.mounted;
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  fitFigure(frame);
  const page = frame.contentDocument;
  page.addEventListener("keydown", passSlideKeyOn, { capture: true });
  page.addEventListener("keydown", passKeyOn);
  page.addEventListener("pointerdown", ({ target }) => (lastClicked = target.closest("button")));
}

/** Keep the Tab key on the slide that is showing. */
function confineFocus() {
  for (const part of document.querySelectorAll(".slides header, .slides .body")) {
    part.inert = part.parentElement !== Reveal.getCurrentSlide();
  }
}

/** Tab goes straight to a figure's first control, wherever the focus was last. */
function enterFigure(event) {
  const frame = Reveal.getCurrentSlide().querySelector(".live iframe");
  if (event.key !== "Tab" || !frame || document.activeElement !== document.body) return;
  event.preventDefault();
  frame.contentDocument.querySelector("[tabindex='0'], button, input").focus();
}

/** The speaker's view is a blank window that reveal.js writes, so its styles are added from here. */
function styleSpeakersView({ source, data }) {
  if (!String(data).includes('"connected"') || source.opener !== window) return;
  const link = Object.assign(source.document.createElement("link"), { rel: "stylesheet" });
  link.href = SPEAKERS_STYLES;
  source.document.head.append(link);
}

async function startDeck() {
  await new Promise((loaded) => window.addEventListener("load", loaded));
  await MathJax.startup.promise;
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0.01,
    maxScale: 8,
    center: false,
    display: "flex",
    controls: false,
    hash: true,
    slideNumber: "c",
    transition: "none",
    defaultTiming: 120,
    scrollActivationWidth: null,
    // Every slide has to be laid out in order to be fitted.
    viewDistance: Infinity,
    mobileViewDistance: Infinity,
    plugins: [RevealNotes],
  });
  // The layout that this forces is what asks for the fonts.
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  document.querySelectorAll(".body").forEach(fitText);
  await Promise.all([...document.querySelectorAll(".live iframe")].map(startFigure));
  confineFocus();
  document.addEventListener("keydown", enterFigure);
  Reveal.on("slidechanged", () => {
    if (document.activeElement.matches("iframe")) leaveFigure();
    confineFocus();
  });
}

window.MathJax = {
  options: { enableMenu: false, ignoreHtmlClass: "slides", processHtmlClass: "math" },
  chtml: { matchFontHeight: false, scale: 1.08 },
  tex: { packages: { "[-]": ["noerrors", "noundefined"] } },
};
window.addEventListener("message", styleSpeakersView);
window.deckIsReady = startDeck();
