// What a warp can be doing in a cycle, and how each state looks. Each has a texture as well as a
// colour, so that the page can be read without colour.
import { html } from "./dom.js";
import { counted, numbersOf, sum } from "./figures.js";

/** @import { Cost, Warp } from "./data.js" */

const TILE = 8;

/** @param {string} path Lines to draw on one tile, as in SVG. */
function texture(path) {
  const tile = document.createElement("canvas");
  tile.width = tile.height = TILE;
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  pen.strokeStyle = "rgb(0 0 0 / 40%)";
  pen.stroke(new Path2D(path));
  return { tile, url: tile.toDataURL() };
}

// In the order of WarpActivity, in cost.h.
export const STATES = [
  { name: "memory", doing: "waits for memory", ...texture("M-1 9L9-1M-1 1L1-1M7 9L9 7") },
  { name: "dependency", doing: "waits for a result", ...texture("M1 2.5h2M5 6.5h2") },
  { name: "unit", doing: "waits for a busy unit", ...texture("M0 0L8 8M8 0L0 8") },
  { name: "branch", doing: "waits after a branch", ...texture("M1.5 0v8M5.5 0v8") },
  { name: "barrier", doing: "waits at a barrier", ...texture("M0 1.5h8M0 5.5h8") },
  { name: "ready", doing: "is ready, but another warp goes first", ...texture("") },
  { name: "issued", doing: "issues", ...texture("") },
];
export const READY = 5;
export const ISSUED = 6;

/** @param {Cost} cost */
export function stallsByReason(cost) {
  return STATES.slice(0, READY).map(({ name }) => counted(cost, `stall_reasons.${name}`));
}

/** @param {Cost} cost */
export const stallsOf = (cost) => sum(stallsByReason(cost));

/** @param {Cost} cost The cycles of all its warps, by state. */
export const cyclesByState = (cost) =>
  [...stallsByReason(cost), counted(cost, "ready_cycles"), counted(cost, "warp_instructions")];

/** @param {number} state */
const background = (state) => `background:url(${STATES[state].url}) var(--${STATES[state].name})`;

/**
 * @param {number[]} amounts One for each state.
 * @param {number} whole What would fill the bar.
 */
export function stateBar(amounts, whole, classes = "") {
  const parts = amounts.map((amount, state) =>
    amount > 0
      ? html("span", { style: `width:${(100 * amount) / whole}%;${background(state)}` })
      : "");
  return html("div", { class: `bar ${classes}` }, ...parts);
}

/** @type {(state: number, label: string) => HTMLElement} */
export const stateKey = (state, label) =>
  html("span", {}, html("span", { class: "swatch", style: background(state) }), label);

/**
 * @typedef {object} WarpSpan
 * @property {number} begin
 * @property {number} end
 * @property {number} state
 * @property {number} instruction The one that issues or is ready to, or else the cause of the wait.
 * @property {number} active
 * @property {number} guardedOff
 */

/** @param {Warp & {begin?: number}} warp */
export function warpSpans(warp) {
  const spans = numbersOf(warp.spans);
  let begin = warp.begin ?? 0;
  /** @type {WarpSpan[]} */
  const decoded = [];
  for (let at = 0; at < spans.length; ) {
    const state = spans[at++];
    const instruction = spans[at++];
    const issued = state === ISSUED;
    const end = begin + (issued ? 1 : spans[at++]);
    const active = issued ? ~spans[at++] : 0;
    const guardedOff = issued ? spans[at++] : 0;
    decoded.push({ begin, end, state, instruction, active, guardedOff });
    begin = end;
  }
  return decoded;
}

/** @param {number} mask */
export const countLanes = (mask) => (mask >>> 0).toString(2).replaceAll("0", "").length;
