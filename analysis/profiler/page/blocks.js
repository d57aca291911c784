// When each block ran, and on which SM.
import { themeColour } from "./dom.js";
import { figure, plural, recordsOf } from "./figures.js";
import { TrackChart } from "./tracks.js";

/** @import { View } from "./data.js" */
/** @import { Painter } from "./tracks.js" */
/** @typedef {{block: number, sm: number, begin: number, end: number}} Stay */

/** @type {TrackChart<Stay>} */
const blockChart = new TrackChart("blocks");

/**
 * Every SM gets its rows, so that idle ones show as empty.
 * @param {number[][]} blocks
 * @param {number} sms
 */
function rowsByPlace(blocks, sms) {
  const places = blocks.reduce((most, [, , place]) => Math.max(most, place + 1), 1);
  const rows = Array.from({ length: sms * places }, (_, row) =>
    ({ label: row % places ? "" : `SM ${row / places}`, spans: /** @type {Stay[]} */ ([]) }));
  for (const [block, sm, place, begin, end] of blocks) {
    rows[sm * places + place].spans.push({ block, sm, begin, end });
  }
  return rows;
}

/** @type {(pen: CanvasRenderingContext2D) => Painter<Stay>} */
const stayPainter = (pen) => {
  const [accent, panel] = [themeColour("accent"), themeColour("panel")];
  return ({ block, sm }, x, y, width, height) => {
    pen.globalAlpha = sm % 2 ? 0.72 : 1;
    pen.fillStyle = accent;
    pen.fillRect(x, y, width > 3 ? width - 1 : width, height);
    if (height < 10 || width < 8 * `${block}`.length + 6) return;
    pen.globalAlpha = 1;
    pen.fillStyle = panel;
    pen.fillText(`${block}`, x + 3, y + height / 2 + 1);
  };
};

/**
 * A sample's ragged end would look like the launch's tail, so we stop where blocks may be missing.
 * @param {number[][]} blocks
 */
function wholeUntil(blocks) {
  const lastBegun = new Map(blocks.map(([, sm, , begin]) => [sm, begin]));
  const firstEnd = blocks.reduce((first, [, , , , end]) => Math.min(first, end), Infinity);
  return Math.max(Math.min(...lastBegun.values()), firstEnd);
}

/** @param {View} view */
export function showBlocks({ run, section }) {
  const { samples } = section;
  const blocks = recordsOf(samples?.blocks ?? "", 5);
  if (!samples || blocks.length === 0) {
    blockChart.show(run.timed ? "No blocks were sampled." : "--fast counts no cycles.");
    return;
  }
  const isAll = blocks.length === section.blocks;
  blockChart.show({
    rows: rowsByPlace(blocks, run.machine.sms),
    from: 0,
    until: Math.max(isAll ? samples.cycles : wholeUntil(blocks), 1),
    summary: isAll
      ? `${plural(section.blocks, "block")} on ${plural(run.machine.sms, "SM")}.`
      : `A sample: ${figure(blocks.length)} of ${plural(section.blocks, "block")}. The ` +
        `launch goes on until cycle ${figure(samples.cycles)}.`,
    describe: ({ block, sm, begin, end }) =>
      `block ${figure(block)} is on SM ${sm} from cycle ${figure(begin)} to ${figure(end)}`,
    painter: stayPainter,
  });
}
