// A handle is a point to move by mouse, touch or keyboard. It is an HTML element over the picture,
// so that a finger on it drags while a finger beside it still scrolls the page.

import { INK, html } from "./dom.js";
import { add, distance, scale, subtract } from "./math.js";

const KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP = { plain: 3, withShift: 15 };

function pixelIn(stage, { clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** Follow drags that begin on `target`, in pixels from the top left of `stage`. */
export function onDrag(target, stage, { start, move, end }) {
  let pointer;
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointer !== undefined) return;
    if (start(pixelIn(stage, event), event) === false) return;
    event.preventDefault();
    pointer = event.pointerId;
    target.setPointerCapture(pointer);
  });
  target.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) move(pixelIn(stage, event));
  });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
    target.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = undefined;
      end();
    });
  }
}

/** Call `nudge([right, down], isLong)`, in pixels, when an arrow key is pressed on `target`. */
export function onArrowKeys(target, nudge) {
  target.addEventListener("keydown", (event) => {
    const direction = KEY_DIRECTIONS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    nudge(scale(direction, event.shiftKey ? KEY_STEP.withShift : KEY_STEP.plain), event.shiftKey);
  });
}

/** Call `pick(point)` at a click or tap inside a panel's axes. A swipe still scrolls the page. */
export function onTap(panel, pick) {
  panel.stage.classList.add("sbf-pressable");
  panel.stage.addEventListener("click", (event) => {
    if (event.target.closest(".sbf-handle")) return;
    const pixel = pixelIn(panel.stage, event);
    const point = panel.view.fromPixel(pixel);
    if (distance(panel.view.toPixel(point), pixel) < 1) pick(point);
  });
}

/** Where a point's handle sits: on the point, or at the frame's edge if that is out of sight. */
function handlePixel(view, point) {
  const pixel = view.toPixel(point);
  return view.holds(point) ? pixel : view.toPixel(view.fromPixel(pixel));
}

/**
 * Add a handle that sits `at()` a point and calls `moveTo(point)`. `describe()` is read out after
 * each move. With `wholePanel`, a mouse press anywhere in the panel brings the handle there.
 * Arrow keys move it a few pixels, or else call `stepBy(way, isLong)`: right and up are 1, not −1.
 */
export function addHandle(panel, options) {
  const { label, at, moveTo, stepBy, describe, color = INK, wholePanel = false } = options;
  const handle = html("div", {
    class: "sbf-handle",
    tabindex: 0,
    role: "application",
    "aria-roledescription": "movable point",
    "aria-label": `${label}. Move it with the arrow keys.`,
  });
  handle.style.color = color;
  panel.stage.append(handle);
  if (wholePanel) panel.stage.classList.add("sbf-pressable");

  const position = () => handlePixel(panel.view, at());
  const moveToPixel = (pixel) => moveTo(panel.view.fromPixel(pixel));
  const announce = () => panel.figure.announce(describe());
  let grip;

  onDrag(wholePanel ? panel.stage : handle, panel.stage, {
    start(pixel, event) {
      const isOnHandle = event.target === handle;
      if (!isOnHandle && event.pointerType !== "mouse") return false;
      grip = isOnHandle ? subtract(position(), pixel) : [0, 0];
      if (!isOnHandle) moveToPixel(pixel);
      handle.classList.add("sbf-held");
      handle.focus({ preventScroll: true, focusVisible: false });
    },
    move: (pixel) => moveToPixel(add(pixel, grip)),
    end() {
      handle.classList.remove("sbf-held");
      announce();
    },
  });
  onArrowKeys(handle, ([right, down], isLong) => {
    if (stepBy) stepBy(Math.sign(right - down), isLong);
    else moveToPixel(add(position(), [right, down]));
    announce();
  });
  panel.figure.onRedraw(() => {
    if (!panel.view) return;
    const [x, y] = position();
    handle.style.translate = `${x}px ${y}px`;
    handle.classList.toggle("sbf-out-of-sight", !panel.view.holds(at()));
  });
  return handle;
}
