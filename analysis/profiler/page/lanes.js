// Which lanes of one warp took part in each of its instructions.
import { chooseLine } from "./choice.js";
import { byId, menu, pickableRows, put, svg, table } from "./dom.js";
import { LANES, figure, isOnLine, percent, plural, ratio, sum } from "./figures.js";
import { countLanes, ISSUED, warpSpans } from "./states.js";

/** @import { Pick, Place, Samples, View, Warp } from "./data.js" */
/** @import { WarpSpan } from "./states.js" */

const MOST_STEPS = 512;
const ALL_LANES = Array.from({ length: LANES }, (_, lane) => lane);

/** @param {number} lane Lanes stand in fours, so that they can be counted. */
const laneX = (lane) => 8 * lane + 4 * Math.floor(lane / 4);

/** @type {(label: string, parts: Element[]) => Element} */
const acrossLanes = (label, parts) =>
  svg("svg", { viewBox: `0 0 ${laneX(LANES)} 14`, role: "img" }, svg("title", {}, label), ...parts);

const laneNumbers = () => acrossLanes("Lanes 0 to 31", ALL_LANES.filter((lane) => lane % 4 === 0)
  .map((lane) => svg("text", { class: "faint", x: laneX(lane), y: 12 }, `${lane}`)));

/** @param {number} mask As "0-3, 8". */
function laneRanges(mask) {
  const has = (/** @type {number} */ lane) => lane >= 0 && lane < LANES && (mask >> lane) & 1;
  return ALL_LANES.filter((lane) => has(lane) && !(has(lane - 1) && has(lane + 1)))
    .map((lane, i) => `${i === 0 ? "" : has(lane - 1) ? "-" : ", "}${lane}`).join("") || "none";
}

/** @param {WarpSpan} step */
function laneStrip({ active, guardedOff }) {
  const paths = { solid: "", hollow: "", faint: "" };
  for (const lane of ALL_LANES) {
    const x = laneX(lane);
    if (!((active >> lane) & 1)) paths.faint += `M${x + 3} 6h1v2h-1z`;
    else if ((guardedOff >> lane) & 1) paths.hollow += `M${x + 0.5} 2.5h6v9h-6z`;
    else paths.solid += `M${x} 2h7v10h-7z`;
  }
  return acrossLanes(`Lanes that act: ${laneRanges(active & ~guardedOff)}`,
    Object.entries(paths).map(([name, d]) => svg("path", { class: name, d })));
}

/** @type {{element: HTMLElement, place: Place}[]} */
let laneRows = [];
/** @type {Pick | null} */
let markedLine = null;

/** @param {Pick | null} pick Marks the instructions of that line. */
export function highlightInLanes(pick) {
  markedLine = pick;
  for (const { element, place } of laneRows) {
    const isMarked = element.classList.toggle("marked", pick !== null && isOnLine(place, pick));
    if (!isMarked) element.removeAttribute("aria-current");
  }
}

/** @type {(samples: Samples, warp: Warp) => void} */
const drawLanes = (samples, warp) => {
  const issues = warpSpans(warp).filter(({ state }) => state === ISSUED);
  const steps = issues.slice(0, MOST_STEPS);
  const places = steps.map((step) => samples.instructions[step.instruction]);
  const rows = steps.map((step, i) =>
    [laneStrip(step), `${countLanes(step.active)}`, `${places[i].assembly[1]}`, places[i].text]);
  put("lanes-grid", table([laneNumbers(), "Active", "Line", "Instruction"], rows,
    ["left", "", "dim", "code"]));
  const elements = [...byId("lanes-grid").querySelectorAll("tr")].slice(1);
  pickableRows(elements, (index) => chooseLine(places[index]));
  laneRows = elements.map((element, i) => ({ element, place: places[i] }));
  highlightInLanes(markedLine);
  const active = ratio(sum(steps.map((step) => countLanes(step.active))), LANES * steps.length);
  put("lanes-status",
    `${percent(active)} of lanes are active in these ${plural(steps.length, "instruction")}.` +
    (samples.divergent ? "" : " No warp that was watched lost a lane."));
};

/**
 * @param {View} view
 * @returns {(warp: Warp) => void} Shows another warp of the timeline.
 */
export function showLanes({ section: { samples } }) {
  const inTimelines = (samples?.timelines ?? []).flatMap(({ warps }) => warps)
    .sort((a, b) => a.block - b.block || a.warp - b.warp);
  /** @type {Warp[]} */
  const warps = samples?.divergent ? [samples.divergent, ...inTimelines] : inTimelines;
  put("lanes-grid");
  put("lanes-status", samples ? "No warp that was watched lost a lane." : "No warps were sampled.");
  const labels = warps.map((warp) => `block ${figure(warp.block)}, warp ${warp.warp}` +
    (warp === samples?.divergent ? ", as it diverges" : ""));
  const pick = menu("lanes-warp", labels, (index) => samples && drawLanes(samples, warps[index]));
  return (warp) => pick(warps.indexOf(warp));
}
