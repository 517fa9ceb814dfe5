// The next word of a real sentence, under temperature and top-p.

import { addKey, addReadout, addReset, addSlider } from "../drawing/controls.js";
import { GREY, INK, color, formatChance, formatNumber, html } from "../drawing/dom.js";
import { defineFigure } from "../drawing/figure.js";
import { GRID, plane } from "../drawing/frames.js";
import { addHandle } from "../drawing/handles.js";
import { clamp, range, sum } from "../drawing/math.js";
import { addPanel } from "../drawing/panel.js";
import { TEMPERATURES, TOP_PS } from "./__init__.py";
import { sampler } from "./sampler.js";
import { NAMED } from "./summary.py";

const [DRAWN, WRITTEN] = [color(0), color(1)];
const BAR_MARGIN = { left: 88, right: 50 };
const HEIGHT = 230;
const LONGEST = { prompt: 92, name: 10 };

const grouped = (count) => count.toLocaleString("en");
const visible = (token) => token.replaceAll("\n", "↵").replace(/^ (?=\S)/, "").replace(/\s/g, "␣");
const shortened = (name) =>
  name.length > LONGEST.name ? `${name.slice(0, LONGEST.name - 1)}…` : name;

/** The row on show, with its bars: the likeliest tokens, the one that came next, and the rest. */
function view(figure) {
  const { rows, sizes } = figure.get("summary");
  const row = rows[figure.get("position")];
  const [own, drawn] = [
    sampler(row, sizes, 1, 1),
    sampler(row, sizes, figure.get("temperature"), figure.get("top_p")),
  ];
  const tokens = row.names.map((word, k) => ({ word, rank: k + 1, gap: row.levels[k] }));
  tokens[Math.min(row.rank, NAMED) - 1] = row;
  const bars = tokens.map((token) => ({
    name: visible(token.word),
    before: own.chance(token),
    after: drawn.chance(token),
    isCut: token.rank > drawn.count,
    isCertain: drawn.count === 1,
    isWritten: token === row,
  }));
  const left = (side) => Math.max(1 - sum(bars.map((bar) => bar[side])), 0);
  const isCut = drawn.count === bars.filter((bar) => !bar.isCut).length;
  const rest = { name: "(the rest)", before: left("before"), after: left("after"), isCut };
  const count = drawn.isExact
    ? grouped(drawn.count)
    : `about ${grouped(Math.min(Number(drawn.count.toPrecision(3)), sum(sizes)))}`;
  return {
    row,
    own,
    drawn,
    bars: sum(sizes) > NAMED ? [...bars, rest] : bars,
    written: bars.find((bar) => bar.isWritten),
    kept: `${count} of ${grouped(sum(sizes))}`,
  };
}

const chanceText = ({ isCut, isCertain, after }) =>
  isCut ? "cut" : isCertain ? "1" : formatChance(after, 3);

function addPassage(figure) {
  const passage = html("div", { class: "sbf-wide sbf-passage" });
  figure.panels.append(passage);
  const { prompt, rows } = figure.get("summary");
  const ending = prompt.slice(-LONGEST.prompt).replace(/^\S*\s+/, "");
  passage.append(prompt.length > LONGEST.prompt ? `… ${ending}` : prompt);
  rows.forEach(({ word }, position) => {
    const [, space, letters] = word.match(/^( ?)(.*)$/s);
    const token = html("span", {}, letters.replaceAll("\n", "↵"));
    token.addEventListener("click", () => figure.set({ position }));
    passage.append(space, token);
    figure.onRedraw(() => {
      const ahead = position - figure.get("position");
      const tint = `color-mix(in srgb, ${WRITTEN} 22%, transparent)`;
      const mark = `background:${tint};box-shadow:0 2px ${WRITTEN}`;
      const look = ahead === 0 ? mark : ahead > 0 ? "color:var(--sbf-muted)" : "";
      token.style.cssText = `cursor:pointer;text-decoration:underline dotted ${GREY};${look}`;
    });
  });
}

/** A point is [probability, the bar's place from the top]. */
function barFrame(count) {
  const fit = (width, height) => {
    const length = Math.max(width - BAR_MARGIN.left - BAR_MARGIN.right, 1);
    return {
      clip: { x: 0, y: 0, width, height },
      toPixel: ([q, place]) => [BAR_MARGIN.left + q * length, ((place + 0.5) * height) / count],
    };
  };
  const upright = (q) => [-0.5, count - 0.5].map((place) => [q, place]);
  return { fit, draw: (pen) => pen.lines([0, 0.25, 0.5, 0.75, 1].map(upright), GRID) };
}

function drawBar(pen, bar, place) {
  const box = (q) => [0, q, q, 0].map((end, corner) => [end, place + (corner < 2 ? -0.3 : 0.3)]);
  const ink = bar.isWritten ? WRITTEN : INK;
  const fill = bar.isWritten ? WRITTEN : DRAWN;
  pen.region(box(bar.isCut ? 0 : bar.after), { color: fill, fill: 0.9, width: 0 });
  pen.region(box(bar.before), { fill: 0, width: 1 });
  pen.label([0, place], shortened(bar.name), { anchor: "end", offset: [-6, 0], color: ink });
  const end = Math.max(bar.before, bar.after);
  pen.label([end, place], chanceText(bar), { anchor: "start", offset: [5, 0], kind: "tick" });
}

/** A point is [log₁₀ rank, running total]. */
function rankFrame(tokens) {
  const last = Math.log10(Math.max(tokens, 2));
  const draw = (pen) => {
    for (const power of range(Math.floor(last) + 1)) {
      pen.line([0, 1].map((total) => [power, total]), GRID);
      pen.label([power, 0], grouped(10 ** power), { offset: [0, 11], kind: "tick" });
    }
    for (const total of [0, 0.5, 1]) {
      pen.line([0, last].map((power) => [power, total]), GRID);
      pen.label([0, total], `${total}`, { offset: [-10, 0], anchor: "end", kind: "tick" });
    }
    pen.label([last / 2, 0], "rank", { offset: [0, 27], kind: "formula" });
  };
  return { ...plane({ limits: () => [[-0.05, last], [0, 1.02]] }), draw };
}

function drawStairs(pen, { own, drawn }, topP) {
  const onAxes = (stairs) => stairs.map(([rank, total]) => [Math.log10(rank), total]);
  const cut = Math.log10(drawn.count);
  const kept = [...onAxes(drawn.stairs.filter(([rank]) => rank < drawn.count)), [cut, topP]];
  pen.region([...kept, [cut, 0], [0, 0]], { color: DRAWN, fill: 0.15, width: 0 });
  pen.line(onAxes(own.stairs), { color: GREY, width: 1 });
  pen.line(onAxes(drawn.stairs), { color: DRAWN, width: 2 });
  pen.line([[0, topP], [cut, topP], [cut, 0]], { dashed: true, width: 1 });
}

export default defineFigure("A language model's next word", (figure) => {
  let now = view(figure);
  figure.onRedraw(() => (now = view(figure)));
  const { rows, sizes } = figure.get("summary");
  const topP = () => figure.get("top_p");
  const setTopP = (to) => figure.set({ top_p: clamp(Math.round(100 * to) / 100, ...TOP_PS) });
  const outcome = ({ kept, written }) =>
    `A top-p of ${formatNumber(topP())} keeps ${kept} tokens. The word that came, ` +
    `“${written.name}”, ${written.isCut ? "is cut" : `has a chance of ${chanceText(written)}`}.`;

  addPassage(figure);
  const words = addPanel(figure, barFrame(now.bars.length), {
    title: "The next word",
    description: "A bar for each of the likeliest tokens, and for the one that came next.",
    height: HEIGHT,
    phoneHeight: 190,
  });
  words.layer((pen) => now.bars.forEach((bar, place) => drawBar(pen, bar, place)));
  addKey(words, [
    { glyph: "□", color: INK, text: () => "the model's" },
    { glyph: "■", color: DRAWN, text: () => "the sampler's" },
  ]);
  addReadout(words, "rank of the word that came", () => grouped(now.row.rank));

  const totals = addPanel(figure, rankFrame(sum(sizes)), {
    title: "Running total",
    description: "The total probability of the tokens up to each rank, and the cut.",
    height: HEIGHT,
    phoneHeight: 180,
    beside: true,
  });
  totals.layer((pen) => drawStairs(pen, now, topP()));
  addHandle(totals, {
    label: "The cut",
    at: () => [Math.log10(now.drawn.count), topP()],
    moveTo: ([, to]) => setTopP(to),
    stepBy: (way, isLong) => setTopP(topP() + way * (isLong ? 0.05 : 0.01)),
    describe: () => outcome(view(figure)),
    wholePanel: true,
  });
  addKey(totals, [
    { glyph: "—", color: GREY, text: () => "the model's" },
    { glyph: "—", color: DRAWN, text: () => "at this temperature" },
  ]);
  addReadout(totals, "tokens kept", () => now.kept);

  addSlider(figure, {
    label: "Temperature",
    trait: "temperature",
    limits: TEMPERATURES,
    step: 0.05,
  });
  addSlider(figure, { label: "Top-p", trait: "top_p", limits: TOP_PS, step: 0.01 });
  if (rows.length > 1) {
    addSlider(figure, {
      label: "Word",
      limits: [1, rows.length],
      step: 1,
      digits: 0,
      read: () => figure.get("position") + 1,
      write: (to) => figure.set({ position: to - 1 }),
    });
  }
  addReset(figure, ["position", "temperature", "top_p"]);
  return () =>
    `Bars for a language model's likeliest next words, led by “${now.bars[0].name}” at ` +
    `${chanceText(now.bars[0])}, and their running total by rank, at a temperature of ` +
    `${formatNumber(figure.get("temperature"))}. ${outcome(now)}`;
});
