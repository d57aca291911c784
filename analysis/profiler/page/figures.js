// The page's data, and numbers as a reader sees them.
import { byId } from "./dom.js";

/** @import { Cost, Data, Instruction, Measure, NumberList, Pick, Place } from "./data.js" */

/** @type {Data} */
export const DATA = JSON.parse(byId("data").textContent ?? "");

export const LANES = 32;

/**
 * @param {Cost} cost
 * @param {string} key
 */
export function counted(cost, key) {
  return cost[DATA.costKeys.indexOf(key)];
}

/** @param {NumberList} list */
export const numbersOf = (list) => list.split(" ").slice(0, -1).map(Number);

/** @type {(list: NumberList, length: number) => number[][]} */
export const recordsOf = (list, length) => {
  const numbers = numbersOf(list);
  return Array.from({ length: numbers.length / length },
    (_, i) => numbers.slice(i * length, (i + 1) * length));
};

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @type {(part: number, whole: number) => number} */
export const ratio = (part, whole) => (whole > 0 ? part / whole : 0);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {number} value Whole from 100 up, and otherwise to three figures. */
export function figure(value) {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits);
}

/** @type {(count: number, noun: string, nouns?: string) => string} */
export const plural = (count, noun, nouns = `${noun}s`) =>
  `${figure(count)} ${count === 1 ? noun : nouns}`;

/** @param {number} share Only none is 0%, and only all is 100%. */
export function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return `${share > 0.99 && share < 1 ? 99 : Math.round(100 * share)}%`;
}

/**
 * In the largest unit that leaves at least 1.
 * @param {number} value
 * @param {string[]} units
 */
export function scaled(value, units = ["", "k", "M", "G", "T", "P"], step = 1000) {
  let unit = 0;
  for (; value >= step && unit + 1 < units.length; unit++) value /= step;
  return `${figure(value)}${units[unit]}`;
}

/** @param {number} count */
export const inBytes = (count) => scaled(count, [" bytes", " KiB", " MiB", " GiB", " TiB"], 1024);

/** @type {(rate: number, unit: string) => string} */
export const perSecond = (rate, unit) =>
  scaled(rate, ["", "k", "M", "G", "T", "P"].map((prefix) => ` ${prefix}${unit}/s`));

/** @param {Measure | undefined} measure */
export function measureWords(measure) {
  if (!measure || measure.value === null) return "";
  return measure.isShare ? percent(measure.value) : figure(measure.value);
}

/** @param {Instruction} instruction */
export const placeWords = ({ place, text }) => `${place}: ${text}`;

/**
 * @param {Place} place
 * @param {Pick} pick
 */
export function isOnLine(place, pick) {
  const [file, line] = place[pick.kind];
  return file === pick.file && line === pick.line;
}
