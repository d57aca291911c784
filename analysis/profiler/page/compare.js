// Several runs together: the plot of --sweep, and the table of --against.
import { byId, html, menu, meter, put, svg, table } from "./dom.js";
import { DATA, measureWords, percent, scaled } from "./figures.js";
import { drawAxes, linearAxis, logAxis } from "./plot.js";

/** @import { Measure, Run, Sweep } from "./data.js" */

/**
 * @param {Measure} measure
 * @param {Measure} rival
 * @param {boolean} isJudged
 */
function sideCell(measure, rival, isJudged) {
  const [mine, other] = [measure.value ?? 0, rival.value ?? 0];
  const words = measureWords(measure);
  if (!isJudged) return words;
  const wins = measure.value !== null && rival.value !== null && words !== measureWords(rival) &&
    Math.sign(mine - other) === measure.better;
  const text = wins ? html("b", {}, `✓ ${words}`) : html("span", {}, words);
  return html("div", { class: "side" }, text, meter(mine / Math.max(mine, other)));
}

/** @param {Run[]} runs */
export function showAgainst([first, second]) {
  const areWhole = first.status === "ok" && second.status === "ok";
  const rows = first.measures.flatMap((left, i) => {
    const right = second.measures[i];
    if (!left.value && !right.value) return [];
    const cells = [left.title, sideCell(left, right, areWhole), sideCell(right, left, areWhole)];
    const times = left.value !== null && right.value ? (left.value / right.value).toFixed(2) : "";
    return [areWhole ? [...cells, times] : cells];
  });
  const labels = [first, second].map(({ label, status }) =>
    status === "ok" ? label : `${label} (${status})`);
  byId("against").hidden = false;
  byId("against-help").hidden = !areWhole;
  put("verdict", DATA.verdict ?? "");
  put("against-table", table(["Figure", ...labels, ...(areWhole ? ["Ratio"] : [])], rows,
    ["left capital", "left wide", "left wide"]));
}

/**
 * Values that rise by factors are placed by their logarithms, and names evenly.
 * @param {string[]} values
 */
function valueAxis(values) {
  const numbers = values.map(Number);
  const rising = numbers.every((n, i) => Number.isFinite(n) && (i === 0 || n > numbers[i - 1]));
  const byFactors = numbers[0] > 0 && numbers[numbers.length - 1] / numbers[0] > values.length;
  const places = numbers.map((n, i) => (!rising ? i : byFactors ? Math.log(n) : n));
  const length = places[places.length - 1] - places[0];
  const share = (/** @type {number} */ i) =>
    length > 0 ? 0.03 + (0.94 * (places[i] - places[0])) / length : 0.5;
  /** @type {number[]} */
  const ticks = [];
  values.forEach((value, i) => {
    const last = ticks.at(-1);
    const needed = (value.length + 1) * 0.015;
    if (last === undefined || share(i) - share(last) >= needed) ticks.push(i);
  });
  return { low: 0, high: values.length - 1, ticks, share, isLog: rising && byFactors };
}

/** @type {(run: number | null, measure: number) => number | null} */
const sweptValue = (run, measure) =>
  run === null || DATA.runs[run].status !== "ok" ? null : DATA.runs[run].measures[measure].value;

/**
 * The first program's points are discs, and the second's hollow squares.
 * @param {{x: number, y: number, run: number}} point
 * @param {{series: number, measure: number}} what
 * @param {(run: number) => void} chooseRun
 */
function sweepPoint({ x, y, run }, { series, measure }, chooseRun) {
  const { label, measures } = DATA.runs[run];
  const words = `${label}: ${measureWords(measures[measure])} ${measures[measure].title}`;
  const control = { tabindex: 0, role: "button", "aria-label": words, "data-run": run };
  const mark = series === 0
    ? svg("circle", { cx: x, cy: y, r: 6, class: "solid", ...control })
    : svg("rect", { x: x - 5, y: y - 5, width: 10, height: 10, class: "hollow", ...control });
  mark.append(svg("title", {}, words));
  mark.addEventListener("click", () => chooseRun(run));
  mark.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    chooseRun(run);
  });
  return mark;
}

/**
 * @param {Sweep} sweep
 * @param {number} measure
 * @param {(run: number) => void} chooseRun
 */
function drawSweep(sweep, measure, chooseRun) {
  const { title, isShare, better } = DATA.runs[0].measures[measure];
  put("sweep-better", ["Lower is better.", "", "Higher is better."][better + 1]);
  const positive = DATA.runs.map((_, run) => sweptValue(run, measure) ?? 0).filter((n) => n > 0);
  const isLog = /** @type {HTMLInputElement} */ (byId("sweep-log")).checked && positive.length > 0;
  const most = Math.max(0, ...positive);
  const up = isLog ? logAxis(Math.min(...positive), most) : linearAxis(0, most);
  const plot = byId("sweep-plot");
  const { x, y } = drawAxes(plot, { height: 300, right: 16 },
    { ...valueAxis(sweep.values), title: sweep.name, label: (i) => sweep.values[i] },
    { ...up, title, label: (value) => (isShare ? percent(value) : scaled(value)) });
  sweep.series.forEach(({ runs }, series) => {
    const points = runs.flatMap((run, i) => {
      const value = sweptValue(run, measure);
      if (run === null || value === null || (isLog && value <= 0)) return [];
      return [{ x: x(i), y: y(value), run }];
    });
    const path = points.map((point) => `${point.x},${point.y}`).join(" ");
    plot.append(svg("polyline", { points: path, class: series ? "line dashed" : "line" }),
      ...points.map((point) => sweepPoint(point, { series, measure }, chooseRun)));
  });
  markSweptRun(/** @type {HTMLSelectElement} */ (byId("run")).selectedIndex);
}

/** @type {(sweep: Sweep, measure: number) => HTMLElement} */
const sweepTable = (sweep, measure) => {
  const cell = (/** @type {number | null} */ run) => {
    if (run === null) return "(refused)";
    const { status, measures } = DATA.runs[run];
    return status === "ok" ? measureWords(measures[measure]) : `(${status})`;
  };
  const names = sweep.series.map(({ program }, series) => `${series ? "□" : "●"} ${program}`);
  return table([sweep.name, ...names],
    sweep.values.map((value, i) => [value, ...sweep.series.map(({ runs }) => cell(runs[i]))]));
};

/** @param {number} run */
export function markSweptRun(run) {
  for (const mark of byId("sweep-plot").querySelectorAll("[data-run]")) {
    mark.setAttribute("aria-pressed", `${mark.getAttribute("data-run") === `${run}`}`);
  }
}

/**
 * @param {Sweep} sweep
 * @param {(run: number) => void} chooseRun
 */
export function showSweep(sweep, chooseRun) {
  const { measures } = DATA.runs[0];
  const offered = [...measures.keys()].filter((i) =>
    DATA.runs.some((run) => run.measures[i].value));
  byId("sweep").hidden = false;
  menu("sweep-measure", offered.map((i) => measures[i].title), (index) => {
    const draw = () => drawSweep(sweep, offered[index], chooseRun);
    byId("sweep-log").onchange = draw;
    draw();
    put("sweep-table", sweepTable(sweep, offered[index]));
  });
}
