// A panel is one titled picture. It is drawn at its true size, so text never shrinks with it.

import { html, svg } from "./dom.js";
import { Pen } from "./pen.js";

function insetTo({ x, y, width, height }, outerWidth, outerHeight) {
  return `inset(${y}px ${outerWidth - x - width}px ${outerHeight - y - height}px ${x}px)`;
}

class Panel {
  #picture;
  #layers = [];
  #size = { width: 0, height: 0 };

  readouts = html("div", { class: "sbf-readouts" });

  constructor(figure, frame, options) {
    const { title, description, aspect = 1, height, phoneHeight } = options;
    const { paired = false, beside = false, wide = false } = options;
    this.figure = figure;
    this.frame = frame;
    const backdrop = svg("svg", { class: "sbf-backdrop" });
    this.#picture = html("div", { role: "img", "aria-label": description }, backdrop);
    this.#layers.push({ pen: new Pen(backdrop), draw: frame.draw });
    this.stage = html("div", { class: "sbf-stage" }, this.#picture);
    if (height) this.stage.style.height = `${height}px`;
    else this.stage.style.aspectRatio = aspect;
    this.root = html("div", { class: "sbf-panel", role: "group", "aria-label": title });
    this.root.style.setProperty("--sbf-indent", `${frame.indent ?? 0}px`);
    this.root.classList.toggle("sbf-paired", paired);
    this.root.classList.toggle("sbf-beside", beside);
    if (phoneHeight) this.root.style.setProperty("--sbf-phone-height", `${phoneHeight}px`);
    this.root.classList.toggle("sbf-wide", wide);
    this.root.classList.toggle("sbf-centred", frame.centred ?? false);
    this.root.append(html("div", { class: "sbf-title" }, title), this.stage, this.readouts);
    figure.panels.append(this.root);
    figure.onResize(this.stage, (size) => (this.#size = size));
    figure.onRedraw(() => this.#redraw());
  }

  /**
   * Add a layer, over the earlier ones, that `draw(pen)` paints at every redraw. A costly layer
   * may list the traits it `dependsOn`, and is then left alone until they or the axes change.
   */
  layer(draw, { dependsOn } = {}) {
    const sheet = this.#picture.appendChild(svg("svg", { class: "sbf-layer" }));
    this.#layers.push({ pen: new Pen(sheet, { isClipped: true }), draw, dependsOn });
  }

  #redraw() {
    const { width, height } = this.#size;
    this.view = width > 0 && height > 0 ? this.frame.fit(width, height) : undefined;
    if (!this.view) return;
    const clip = insetTo(this.view.clip, width, height);
    this.#picture.style.setProperty("--sbf-clip", clip);
    for (const layer of this.#layers) {
      if (this.#isStale(layer)) layer.pen.repaint(this.view, layer.draw);
    }
  }

  #isStale(layer) {
    if (!layer.dependsOn) return true;
    const last = layer.inputs;
    const traits = layer.dependsOn.map((name) => this.figure.get(name));
    layer.inputs = [JSON.stringify(this.view), ...traits];
    return !last || layer.inputs.some((input, index) => input !== last[index]);
  }
}

/**
 * Add a panel with the axes `frame`. `description` is for screen readers and `aspect` is width
 * over height, unless a `height` is given in pixels. A `wide` panel has a row to itself. On a phone
 * panels stack, except that two `paired` ones share a row. There a picture is at most
 * `phoneHeight` pixels tall, and may have its title and read-outs `beside` it.
 */
export const addPanel = (figure, frame, options) => new Panel(figure, frame, options);
