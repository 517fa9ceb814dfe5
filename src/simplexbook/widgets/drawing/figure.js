// A figure keeps its state in the widget's model, and repaints whenever that state changes.

import { html, setText } from "./dom.js";
import { drawStill, sendStills } from "./still.js";

class Figure {
  #model;
  #watched = new Set();
  #painters = [];
  #redrawIsPending = false;
  #sizeListeners = new Map();
  #resizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) this.#sizeListeners.get(target)(contentRect);
    this.#redraw();
  });
  #status = html("div", { class: "sbf-status", role: "status" });

  panels = html("div", { class: "sbf-panels" });
  controls = html("div", { class: "sbf-controls" });

  constructor(model, label, { isStill = false } = {}) {
    this.#model = model;
    this.isStill = isStill;
    this.root = html("div", { class: "sbf-figure", role: "group", "aria-label": label });
    this.root.append(this.panels, this.controls, this.#status);
  }

  /** After a button or a slider that announces nothing itself, announce `describe()`. */
  describeAfterControls(describe) {
    for (const [type, control] of Object.entries({ click: "button", change: "input" })) {
      const listen = (act, capture) =>
        this.root.addEventListener(type, ({ target }) => target.closest(control) && act(), capture);
      listen(() => this.announce(""), true);
      listen(() => queueMicrotask(() => this.#status.textContent || this.announce(describe())));
    }
  }

  /** The value of a trait. From now on a change to it redraws the figure. */
  get(name) {
    if (!this.#watched.has(name)) {
      this.#watched.add(name);
      this.#model.on(`change:${name}`, this.#onChange);
    }
    return this.#model.get(name);
  }

  /** Change traits, as in `set({ radius: 2 })`, and tell Python if it is listening. */
  set(changes) {
    for (const [name, value] of Object.entries(changes)) this.#model.set(name, value);
    this.#model.save_changes();
  }

  /** A function that returns `compute(...traits)`, computed again only when one of them changes. */
  derived(traits, compute) {
    let cache;
    return () => {
      const inputs = traits.map((name) => this.get(name));
      if (!cache?.inputs.every((input, k) => input === inputs[k])) {
        cache = { inputs, output: compute(...inputs) };
      }
      return cache.output;
    };
  }

  onRedraw(paint) {
    this.#painters.push(paint);
  }

  /** Tell `listener` each new size of `element`, then redraw. Asking would force a layout. */
  onResize(element, listener) {
    this.#sizeListeners.set(element, listener);
    this.#resizes.observe(element);
  }

  /** Have a screen reader say `text`, which stays until a trait changes. */
  announce(text) {
    setText(this.#status, text);
  }

  requestRedraw = () => {
    if (this.#redrawIsPending) return;
    this.#redrawIsPending = true;
    queueMicrotask(() => this.#redraw());
  };

  #onChange = () => {
    this.announce("");
    this.requestRedraw();
  };

  dispose() {
    for (const name of this.#watched) this.#model.off(`change:${name}`, this.#onChange);
    this.#resizes.disconnect();
    this.root.remove();
  }

  #redraw() {
    this.#redrawIsPending = false;
    for (const paint of this.#painters) paint();
  }
}

/**
 * A widget module's default export. `build(figure)` adds the panels and controls, once a view, and
 * returns a function that describes the figure, for the still's alt text and for screen readers.
 */
export function defineFigure(label, build) {
  async function still(state, css) {
    const figure = new Figure({ get: (name) => state[name], on() {}, off() {} }, label, {
      isStill: true,
    });
    const alt = build(figure)();
    return { alt, ...(await drawStill(figure, css)) };
  }
  return {
    still,
    initialize: ({ model }) => sendStills(model, still),
    render({ model, el }) {
      const figure = new Figure(model, label);
      figure.describeAfterControls(build(figure));
      el.append(figure.root);
      figure.requestRedraw();
      return () => figure.dispose();
    },
  };
}
