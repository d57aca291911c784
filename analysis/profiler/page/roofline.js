// The roofline: operations a second against operations a byte, under the machine's ceilings.
import { byId, put, svg } from "./dom.js";
import { counted, figure, perSecond, scaled, sum } from "./figures.js";
import { drawAxes, logAxis } from "./plot.js";

/** @import { Level, Section, View } from "./data.js" */
/** @typedef {Section["ceilings"]} Units */
/** @typedef {{x: (value: number) => number, y: (value: number) => number}} Placer */

// A shape for each level, in the order of `Section.levels`, so that they differ without colour.
const LEVEL_MARKS = [
  "m0-7l7 7-7 7-7-7z", "m0-7l7 12h-14z", "m-5-5h10v10h-10z", "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
  "m0 7l7-12h-14z", "m-2-7h4v5h5v4h-5v5h-4v-5h-5v-4h5z",
];

/**
 * Things whose ceilings coincide share a line and a label.
 * @template {{peak: number}} T
 * @param {T[]} things
 */
function groupByPeak(things) {
  const peaks = [...new Set(things.map(({ peak }) => peak))].sort((a, b) => b - a);
  return peaks.map((peak) => ({ peak, members: things.filter((thing) => thing.peak === peak) }));
}

/** @type {(units: Units, fastest: number, right: number, place: Placer) => Element[]} */
const unitCeilings = (units, fastest, right, { x, y }) => {
  let clearFrom = 0;
  return groupByPeak(units).flatMap(({ peak, members }) => {
    const names = members.map(({ name }) => name);
    const brief = names.length > 2 ? [names[0], "…", names.at(-1)] : names;
    const labelY = Math.max(y(peak) + 4, clearFrom);
    clearFrom = labelY + 13;
    return [
      svg("path", { class: "ceiling dashed", d: `M${x(peak / fastest)} ${y(peak)}H${x(right)}` }),
      svg("text", { x: x(right) + 5, y: labelY }, svg("title", {}, names.join(", ")),
        `${members[0].isTensor ? "mma " : ""}${brief.join(" ")} `,
        svg("tspan", { class: "faint" }, scaled(peak))),
    ];
  });
};

/**
 * @param {Level[]} levels
 * @param {{left: number, bottom: number, top: number}} bounds
 * @param {Placer} place
 */
function levelCeilings(levels, { left, bottom, top }, { x, y }) {
  return groupByPeak(levels).flatMap(({ peak, members }) => {
    const start = Math.max(left, bottom / peak);
    const [x0, y0, x1, y1] = [x(start), y(start * peak), x(top / peak), y(top)];
    const degrees = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    const names = members.map(({ name, title }) => (name === "shared" ? name : title)).join(", ");
    const transform = `translate(${x1} ${y1}) rotate(${degrees})`;
    return [
      svg("path", { class: "ceiling", d: `M${x0} ${y0}L${x1} ${y1}` }),
      svg("text", { class: "halo", transform, x: -12, y: -3, "text-anchor": "end" },
        `${names} `, svg("tspan", { class: "faint" }, perSecond(peak, "B"))),
    ];
  });
}

/** @typedef {{title: string, mark: string, intensity: number}} KernelPoint */

/** @type {(points: KernelPoint[], rate: number, place: Placer) => Element[]} */
const kernelMarks = (points, rate, { x, y }) => points.flatMap(({ title, mark, intensity }, i) => {
  const [keyX, keyY] = [78, 26 + 17 * i];
  return [
    svg("path", { class: "solid halo", d: `M${x(intensity)} ${y(rate)}${mark}` },
      svg("title", {}, `${title}: ${figure(intensity)} operations a byte`)),
    svg("path", { class: "solid", d: `M${keyX} ${keyY}${mark}` }),
    svg("text", { class: "halo", x: keyX + 12, y: keyY + 4 }, `${title}: ${figure(intensity)}`),
  ];
});

/** @param {View} view */
export function showRoofline({ run, section }) {
  const plot = byId("roofline-plot");
  const flops = counted(section.total, "flops");
  const operations = flops || section.integerOperations;
  const levels = section.levels.filter(({ moved }) => moved > 0);
  const obstacle = !run.timed ? "--fast counts no cycles."
    : section.levels.length === 0 ? "Nothing overlaps on this machine."
    : operations === 0 || section.ceilings.length === 0 ? "The kernel does no arithmetic." : "";
  const rate = operations / section.workSeconds;
  const doing = `It does ${perSecond(rate, flops ? "FLOP" : "op")}` +
    (flops ? "" : ", counting integer operations since it has no others");
  plot.toggleAttribute("hidden", obstacle !== "" || levels.length === 0);
  if (obstacle || levels.length === 0) {
    put("roofline-status", obstacle || `${doing}, and uses no memory.`);
    return;
  }
  const points = section.levels.flatMap(({ title, moved }, i) =>
    moved ? [{ title, mark: LEVEL_MARKS[i], intensity: operations / moved }] : []);

  // Units work side by side, so a kernel that uses several can outrun each of them.
  const peaks = section.ceilings.map(({ peak }) => peak);
  const together = { name: "together", isTensor: false, peak: sum(peaks) };
  const outruns = peaks.length > 1 && rate > Math.max(...peaks);
  const units = outruns ? [...section.ceilings, together] : section.ceilings;
  const [speeds, bandwidths] = [units, levels].map((all) => all.map(({ peak }) => peak));
  const [top, fastest] = [Math.max(...speeds), Math.max(...bandwidths)];
  const intensities = points.map(({ intensity }) => intensity);
  const across = logAxis(Math.min(...intensities, Math.min(...speeds) / fastest / 4),
    Math.max(...intensities, top / Math.min(...bandwidths)));
  const up = logAxis(Math.min(rate, Math.min(...speeds) / 10) / 1.5, top * 1.5);
  const place = drawAxes(plot, { height: 400, right: 168 },
    { ...across, title: "operations a byte", label: (value) => scaled(value) },
    { ...up, title: "operations a second", label: (value) => scaled(value) });
  plot.append(
    ...unitCeilings(units, fastest, across.high, place),
    ...levelCeilings(levels, { left: across.low, bottom: up.low, top }, place),
    ...kernelMarks(points, rate, place));

  const perByte = points.map(({ title, intensity }) => `${figure(intensity)} of ${title}`);
  put("roofline-status", `${doing}. Operations a byte: ${perByte.join(", ")}.`);
}
