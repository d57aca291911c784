// How the kernel fits the machine: the traffic at each level of memory, and occupancy.
import { html, meter, put, table } from "./dom.js";
import { LANES, figure, inBytes, percent, perSecond, plural, ratio, sum } from "./figures.js";
import { cyclesByState } from "./states.js";

/** @import { View } from "./data.js" */

/** @param {View} view */
export function showTraffic({ run, section }) {
  const levels = section.levels.filter(({ name, moved }) =>
    moved > 0 || !["peer", "host"].includes(name));
  if (!run.timed || levels.length === 0) {
    put("traffic-table", run.timed ? "This machine has no caches." : "--fast models no caches.");
    return;
  }
  const rows = levels.map(({ title, moved, peak, hits, misses, latency }) => {
    const share = ratio(moved, peak * section.workSeconds);
    const hitRate = hits + misses > 0 ? percent(hits / (hits + misses)) : "";
    return [
      title, inBytes(moved), hitRate, figure(latency), meter(share), percent(share),
      perSecond(peak, "B"),
    ];
  });
  put("traffic-table", table(["Level", "Moved", "Hits", "Latency", "Bandwidth", "", "Peak"], rows,
    ["left capital", "", "", "", "left wide"]));
}

/**
 * An SM's places for warps, with those of each block together.
 * @type {(blocks: number, warpsEach: number, places: number) => HTMLElement}
 */
const warpPlaces = (blocks, warpsEach, places) => {
  /** @type {(count: number, style: string) => HTMLElement} */
  const group = (count, style) =>
    html("span", {}, ...Array.from({ length: count }, () => html("i", { class: style })));
  return html("div", { class: "places", "aria-hidden": "true" },
    ...Array.from({ length: blocks }, () => group(warpsEach, "fill")),
    group(places - blocks * warpsEach, ""));
};

/**
 * Sets the warps that ran beside those that there was room for.
 * @param {View} view
 */
export function achievedOccupancy({ run: { machine }, section }) {
  if (section.usage.length === 0) return "";
  const { threads, blocksPerSm } = section.occupancy;
  const room = blocksPerSm * Math.ceil(threads / LANES);
  const mean = ratio(sum(cyclesByState(section.total)), section.busySmCycles);
  const dealt = Math.ceil(section.blocks / machine.sms);
  const reason = dealt < blocksPerSm
    ? `This grid gives an SM only ${plural(dealt, "block")}, of the ${blocksPerSm} that fit.`
    : "A place is empty while blocks start, while an ended warp's block goes on, and in the tail.";
  return `Occupancy is ${percent(room / machine.maxWarps)} because the blocks that fit an SM ` +
    `could fill ${room} of its ${machine.maxWarps} places for warps. On average a busy SM ran ` +
    `${figure(mean)}: an achieved occupancy of ${percent(mean / machine.maxWarps)}. ` +
    (mean < 0.9 * room ? reason : "");
}

/** @param {View} view */
export function showOccupancy(view) {
  const { run: { machine }, section } = view;
  const { threads, registers, sharedBytes, blocksPerSm, ...fit } = section.occupancy;
  const warpsEach = Math.ceil(threads / LANES);
  /** @type {[string, string, number | null][]} */
  const resources = [
    ["warps", `${warpsEach} a block`, fit.byWarps],
    ["registers", `${registers} a thread`, fit.byRegisters],
    ["shared memory", `${inBytes(sharedBytes)} a block`, fit.byShared],
    ["places for blocks", "", machine.maxBlocks],
  ];
  const rows = resources.map(([name, need, blocks]) => [
    name, need, meter((blocks ?? Infinity) / machine.maxBlocks),
    blocks === null ? "any" : figure(blocks), blocks === blocksPerSm ? "◀ limit" : "",
  ]);
  put("occupancy-body",
    html("p", { class: "help" },
      `${percent((blocksPerSm * warpsEach) / machine.maxWarps)}: an SM has room for ` +
      `${plural(blocksPerSm, "block")}, or ${blocksPerSm * warpsEach} of its ` +
      `${plural(machine.maxWarps, "warp")}. The limit is ${fit.limit}.`),
    warpPlaces(blocksPerSm, warpsEach, machine.maxWarps),
    table(["Resource", "Taken", "Blocks allowed", "", ""], rows,
      ["left capital", "left", "left wide", "", "left"]),
    html("p", { class: "help" }, achievedOccupancy(view)));
}
