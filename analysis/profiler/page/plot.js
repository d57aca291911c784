// Axes for the plots that are drawn in SVG.
import { svg } from "./dom.js";

/**
 * @typedef {object} Axis
 * @property {(value: number) => number} share How far along it a value lies, from 0 to 1.
 * @property {number} low
 * @property {number} high
 * @property {number[]} ticks
 * @property {boolean} [isLog]
 */

/** @param {number} least The smallest of 1, 2 or 5 times a power of ten that is at least this. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @type {(least: number, most: number) => Axis} */
export const linearAxis = (least, most) => {
  const step = roundStep((most - least || 1) / 6);
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  const ticks = Array.from({ length: count + 1 }, (_, i) => (first + i) * step);
  const [low, high] = [ticks[0], ticks[count]];
  return { low, high, ticks, share: (value) => (value - low) / (high - low) };
};

/** @type {(least: number, most: number) => Axis} */
export const logAxis = (least, most) => {
  const first = Math.floor(Math.log10(least));
  const count = Math.max(1, Math.ceil(Math.log10(most)) - first);
  const ticks = Array.from({ length: count + 1 }, (_, i) => 10 ** (first + i));
  const share = (/** @type {number} */ value) => (Math.log10(value) - first) / count;
  return { low: ticks[0], high: ticks[count], ticks, share, isLog: true };
};

/**
 * Empties the plot and draws its grid. Gives the functions that place a value in it.
 * @param {Element} plot
 * @param {{height: number, right: number}} size `right` is the room for labels there.
 * @param {Axis & {title: string, label: (value: number) => string}} across
 * @param {Axis & {title: string, label: (value: number) => string}} up
 */
export function drawAxes(plot, { height, right }, across, up) {
  const [width, left, top, bottom] = [620, 64, 14, height - 42];
  const x = (/** @type {number} */ value) => left + across.share(value) * (width - right - left);
  const y = (/** @type {number} */ value) => bottom - up.share(value) * (bottom - top);
  plot.setAttribute("viewBox", `0 0 ${width} ${height}`);
  plot.replaceChildren();
  /** @type {(at: Record<string, string | number>, text: string) => Element} */
  const label = (at, text) => svg("text", { class: "faint", "text-anchor": "middle", ...at }, text);
  for (const tick of across.ticks) {
    plot.append(svg("path", { class: "grid", d: `M${x(tick)} ${top}V${bottom}` }),
      label({ x: x(tick), y: bottom + 16 }, across.label(tick)));
  }
  for (const tick of up.ticks) {
    plot.append(svg("path", { class: "grid", d: `M${left} ${y(tick)}H${width - right}` }),
      label({ x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, up.label(tick)));
  }
  /** @type {(axis: Axis & {title: string}) => string} */
  const titleOf = ({ title, isLog }) => (isLog ? `${title} (logarithmic)` : title);
  plot.append(label({ x: (left + width - right) / 2, y: height - 6 }, titleOf(across)),
    label({ transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }, titleOf(up)));
  return { x, y };
}
