// The warps of one SM, cycle by cycle.
import { chooseLine } from "./choice.js";
import { menu, put, themeColour } from "./dom.js";
import { figure, isOnLine, placeWords, plural } from "./figures.js";
import { countLanes, ISSUED, READY, stateKey, STATES, warpSpans } from "./states.js";
import { TrackChart } from "./tracks.js";

/** @import { Pick, Samples, Timeline, View, Warp } from "./data.js" */
/** @import { WarpSpan } from "./states.js" */
/** @import { Painter } from "./tracks.js" */
/** @typedef {WarpSpan & {warp: Warp, standsAlone: boolean}} TimelineSpan */

/** @type {TrackChart<TimelineSpan>} */
const warpChart = new TrackChart("timeline");

/** @type {Pick | null} */
let highlighted = null;

/** @param {Timeline} timeline */
function rowsBySlot({ warps }) {
  /** @type {Map<number, TimelineSpan[]>} */
  const slots = new Map();
  for (const warp of warps) {
    const row = slots.get(warp.slot) ?? [];
    slots.set(warp.slot, row);
    for (const span of warpSpans(warp)) {
      const before = row.at(-1);
      row.push({ ...span, warp, standsAlone: !before || span.begin - before.begin > 16 });
    }
  }
  return [...slots].sort(([a], [b]) => a - b)
    .map(([slot, spans]) => ({ label: `slot ${slot}`, spans }));
}

/** @type {(samples: Samples, span: TimelineSpan) => string} */
const describeSpan = (samples, { warp, state, instruction, active, begin, end }) => {
  const who = `warp ${warp.warp} of block ${figure(warp.block)} ${STATES[state].doing}`;
  const where = placeWords(samples.instructions[instruction]);
  if (state === ISSUED) return `${who}, with ${plural(countLanes(active), "lane")}, ${where}`;
  const length = plural(end - begin, "cycle");
  return `${who} (${length}), ${state === READY ? "at" : "because of"} ${where}`;
};

/**
 * @param {Samples} samples
 * @param {CanvasRenderingContext2D} pen
 * @returns {Painter<TimelineSpan>}
 */
function spanPainter({ instructions }, pen) {
  const colours = STATES.map(({ name }) => themeColour(name));
  const textures = STATES.map(({ tile }) => pen.createPattern(tile, "repeat") ?? "transparent");
  const lit = instructions.map((each) => !highlighted || isOnLine(each, highlighted));
  const panel = themeColour("panel");
  return ({ state, instruction, standsAlone }, x, y, width, height) => {
    pen.globalAlpha = lit[instruction] ? 1 : 0.2;
    pen.fillStyle = colours[state];
    if (state !== ISSUED) {
      pen.fillRect(x, y, width, height);
      pen.fillStyle = textures[state];
      if (width >= 3 && state !== READY) pen.fillRect(x, y, width, height);
      return;
    }
    // An issue after a long wait would be too thin to see, so it takes a pixel from the wait.
    const extra = standsAlone ? Math.max(0, 1 - width) : 0;
    pen.fillRect(x - extra, y, width + extra - (width > 5 ? 1 : 0), height);
    if (width < 22 || height < 10) return;
    pen.fillStyle = panel;
    pen.fillText(`${instructions[instruction].assembly[1]}`, x + 3, y + height / 2, width - 6);
  };
}

/** @param {Pick | null} pick Fades the spans that are not that line's doing. */
export function highlightInTimeline(pick) {
  if (!pick && !highlighted) return;
  highlighted = pick;
  warpChart.draw();
}

/**
 * @param {View} view
 * @param {(warp: Warp) => void} chooseWarp
 */
export function showTimeline({ run, section: { samples } }, chooseWarp) {
  const timelines = samples?.timelines ?? [];
  put("timeline-legend", ...STATES.map(({ name }, state) => stateKey(state, name)));
  warpChart.show(run.timed ? "No warps were sampled." : "--fast counts no cycles.");
  menu("timeline-sm", timelines.map(({ sm }) => `SM ${sm}`), (index) => {
    if (!samples) return;
    const { from, until, warps } = timelines[index];
    const isAll = from === 0 && until === samples.cycles;
    warpChart.show({
      rows: rowsBySlot(timelines[index]),
      from: warps.reduce((first, { begin }) => Math.min(first, begin), until - 1),
      until,
      summary: isAll
        ? `All ${plural(until, "cycle")} of the launch.`
        : `A sample: cycles ${figure(from)} to ${figure(until)} of ${figure(samples.cycles)}.`,
      describe: (span) => describeSpan(samples, span),
      painter: (pen) => spanPainter(samples, pen),
      choose: (span) => {
        chooseWarp(span.warp);
        chooseLine(samples.instructions[span.instruction]);
      },
    });
  });
}
