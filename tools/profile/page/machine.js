// How the kernel fits the machine: the traffic at each level of memory, and occupancy.
import { html, meter, put, table } from "./dom.js";
import { LANES, figure, inBytes, percent, perSecond, plural, ratio } from "./figures.js";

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

/** @param {View} view */
export function showOccupancy({ run: { machine }, section }) {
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
  const dealt = Math.ceil(section.blocks / machine.sms);
  put("occupancy-body",
    html("p", { class: "help" },
      `${percent((blocksPerSm * warpsEach) / machine.maxWarps)}: an SM has room for ` +
      `${plural(blocksPerSm, "block")}, or ${blocksPerSm * warpsEach} of its ` +
      `${plural(machine.maxWarps, "warp")}. The limit is ${fit.limit}.` +
      (dealt < blocksPerSm ? ` This grid gives an SM only ${plural(dealt, "block")}.` : "")),
    warpPlaces(blocksPerSm, warpsEach, machine.maxWarps),
    table(["Resource", "Taken", "Blocks allowed", "", ""], rows,
      ["left capital", "left", "left wide", "", "left"]));
}
