// When a whole program's copies and kernels ran, and when its host waited.
import { byId, html, put, themeColour } from "./dom.js";
import { figure } from "./figures.js";
import { TrackChart } from "./tracks.js";

/** @import { Run } from "./data.js" */
/** @import { Painter } from "./tracks.js" */
/** @typedef {{engine: number, stream: number, begin: number, end: number, title: string}} Use */

const HOST_ENGINE = 0;
const STREAM_COLOURS = ["dependency", "memory", "branch", "barrier", "unit"];

/** @type {TrackChart<Use>} */
const engineChart = new TrackChart("engines");

/** @type {(pen: CanvasRenderingContext2D) => Painter<Use>} */
const usePainter = (pen) => {
  const colours = STREAM_COLOURS.map(themeColour);
  const [waiting, ink] = [themeColour("ready"), themeColour("ink")];
  return ({ engine, stream, title }, x, y, width, height) => {
    const isWait = engine === HOST_ENGINE;
    pen.fillStyle = isWait ? waiting : colours[stream % colours.length];
    pen.fillRect(x, y, width > 3 ? width - 1 : width, height);
    const label = (isWait ? [title] : [`${stream}: ${title}`, `${stream}`])
      .find((each) => pen.measureText(each).width + 6 <= width);
    pen.fillStyle = isWait ? ink : "#000";
    if (label) pen.fillText(label, x + 3, y + height / 2 + 1);
  };
};

/** @param {Run | undefined} run */
export function showEngines(run) {
  const timeline = run?.timeline;
  byId("engines").hidden = byId("engines-link").hidden = !timeline;
  if (!timeline) return;
  const rows = timeline.names.map((label) => ({ label, spans: /** @type {Use[]} */ ([]) }));
  for (const [engine, stream, begin, end, title] of timeline.uses) {
    rows[engine].spans.push({ engine, stream, begin, end, title });
  }
  const isAll = timeline.uses.length === timeline.useCount;
  put("engines-limits", ...timeline.limits.map((text) => html("li", {}, text)));
  engineChart.show({
    rows,
    from: 0,
    until: timeline.uses.reduce((last, [, , , end]) => Math.max(last, end), 1),
    summary: `The whole program takes ${figure(timeline.cycles)} cycles.` + (isAll ? "" :
      ` Of its ${figure(timeline.useCount)} parts, these are the first.`),
    describe: ({ engine, stream, begin, end, title }) =>
      `${engine === HOST_ENGINE ? "the host waits" : `${title}, in stream ${stream},`} ` +
      `from cycle ${figure(begin)} to ${figure(end)}`,
    painter: usePainter,
  });
}
