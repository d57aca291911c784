// A chart of rows by cycle that can be zoomed, moved and walked through by keyboard. The warps and
// the blocks each have one.
import { byId, html, put, themeColour } from "./dom.js";
import { clamp, figure } from "./figures.js";
import { roundStep } from "./plot.js";

const GUTTER = 64;
const RULER = 20;
const FEWEST_CYCLES = 8;

/** @type {{draw(): void}[]} */
const allCharts = [];

// A canvas does not follow the page's styles by itself.
export function redrawCharts() {
  for (const chart of allCharts) chart.draw();
}

/**
 * @template S
 * @typedef {object} Tracks
 * @property {{label: string, spans: S[]}[]} rows The spans of each are in order.
 * @property {number} from
 * @property {number} until
 * @property {string} summary What to say while no span is pointed at.
 * @property {(span: S) => string} describe
 * @property {(pen: CanvasRenderingContext2D) => Painter<S>} painter Called for each drawing.
 * @property {(span: S) => void} [choose]
 */

/**
 * @template S
 * @typedef {(span: S, x: number, y: number, width: number, height: number) => void} Painter
 */

/** @template {{begin: number, end: number}} S */
export class TrackChart {
  /** @param {string} name Of the panel, which has NAME-chart, NAME-zoom and NAME-status. */
  constructor(name) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(`${name}-chart`));
    this.statusId = `${name}-status`;
    /** @type {Tracks<S> | null} */
    this.tracks = null;
    this.left = 0; // The first cycle in view,
    this.cycles = 1; // and how many.
    /** @type {{row: number, cycle: number} | null} */
    this.cursor = null;
    /** @type {{row: number, cycle: number} | null} The cursor goes back here after hovering. */
    this.chosen = null;
    /** @type {(label: string, factor: number) => HTMLElement} */
    const button = (label, factor) => {
      const element = html("button", { type: "button" }, label);
      element.onclick = () => this.zoom(factor);
      return element;
    };
    put(`${name}-zoom`, button("Zoom in", 2), button("Zoom out", 0.5), button("Fit", 0));
    this.listenToPointer();
    this.canvas.onkeydown = (event) => this.onKey(event);
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.canvas);
    allCharts.push(this);
  }

  /** @param {Tracks<S> | string} tracks Or the reason why there are none. */
  show(tracks) {
    this.tracks = typeof tracks === "string" ? null : tracks;
    this.canvas.hidden = !this.tracks;
    this.cursor = this.chosen = null;
    put(this.statusId, typeof tracks === "string" ? tracks : tracks.summary);
    this.zoom(0);
  }

  get rowHeight() {
    const rows = this.tracks?.rows.length ?? 1;
    return rows > 500 ? 500 / rows : clamp(Math.floor(460 / rows), 1, 18);
  }

  get pixelsPerCycle() {
    return Math.max(1, this.canvas.clientWidth - GUTTER) / this.cycles;
  }

  /** @param {number} factor 0 shows everything. */
  zoom(factor, about = this.cursor?.cycle ?? this.left + this.cycles / 2) {
    if (!this.tracks) return;
    const all = Math.max(1, this.tracks.until - this.tracks.from);
    const cycles = Math.min(Math.max(this.cycles / factor, FEWEST_CYCLES), all);
    const share = clamp((about - this.left) / this.cycles, 0, 1);
    this.cycles = cycles;
    this.moveTo(about - share * cycles);
  }

  /** @param {number} left */
  moveTo(left) {
    if (!this.tracks) return;
    this.left = clamp(left, this.tracks.from, this.tracks.until - this.cycles);
    const range = `cycles ${Math.round(this.left)} to ${Math.round(this.left + this.cycles)}`;
    this.canvas.dataset.range = range;
    this.draw();
  }

  spanAtCursor(cursor = this.cursor) {
    const spans = cursor ? this.tracks?.rows[cursor.row].spans : [];
    return spans?.find((span) => cursor && span.begin <= cursor.cycle && cursor.cycle < span.end);
  }

  /** @type {(row: number, cycle: number) => void} */
  pointAt(row, cycle) {
    if (!this.tracks) return;
    const { rows, from, until } = this.tracks;
    cycle = clamp(Math.floor(cycle), from, until - 1);
    this.cursor = { row: clamp(row, 0, rows.length - 1), cycle };
    this.describeCursor();
    const inView = cycle + 1 > this.left && cycle < this.left + this.cycles;
    this.moveTo(inView ? this.left : cycle - this.cycles / 2);
  }

  describeCursor() {
    if (!this.tracks) return;
    const span = this.spanAtCursor();
    const words = span ? this.tracks.describe(span) : "nothing is running in this row";
    put(this.statusId,
      this.cursor ? `Cycle ${figure(this.cursor.cycle)}: ${words}` : this.tracks.summary);
  }

  choose() {
    const span = this.spanAtCursor();
    this.chosen = span ? this.cursor : null;
    if (span) this.tracks?.choose?.(span);
    this.draw();
  }

  /** @param {MouseEvent} event */
  cycleUnder(event) {
    return this.left + (event.offsetX - GUTTER) / this.pixelsPerCycle;
  }

  listenToPointer() {
    /** @type {{x: number, left: number, moved: boolean} | null} */
    let drag = null;
    const point = (/** @type {MouseEvent} */ event) =>
      this.pointAt(Math.floor((event.offsetY - RULER) / this.rowHeight),
        Math.max(this.left, this.cycleUnder(event)));
    this.canvas.onpointerdown = (event) => {
      drag = { x: event.offsetX, left: this.left, moved: false };
      this.canvas.setPointerCapture(event.pointerId);
      point(event);
    };
    this.canvas.onpointermove = (event) => {
      if (!drag) return point(event);
      drag.moved ||= Math.abs(event.offsetX - drag.x) > 3;
      this.moveTo(drag.left - (event.offsetX - drag.x) / this.pixelsPerCycle);
    };
    this.canvas.onpointerup = () => {
      if (drag && !drag.moved) this.choose();
      drag = null;
    };
    this.canvas.onpointercancel = () => (drag = null);
    this.canvas.onpointerleave = () => {
      this.cursor = this.chosen;
      this.describeCursor();
      this.draw();
    };
    this.canvas.ondblclick = (event) => this.zoom(4, this.cycleUnder(event));
    // A plain wheel is left to scroll the page.
    this.canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(2 ** (-clamp(event.deltaY, -100, 100) / 150), this.cycleUnder(event));
    }, { passive: false });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!this.tracks || event.ctrlKey || event.metaKey || event.altKey) return;
    const { row, cycle } = this.cursor ?? { row: 0, cycle: Math.floor(this.left) };
    const { rows, from, until } = this.tracks;
    const later = rows[row].spans.find((span) => span.begin > cycle);
    const earlier = rows[row].spans.findLast((span) => span.begin < cycle);
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowUp: () => this.pointAt(row - 1, cycle),
      ArrowDown: () => this.pointAt(row + 1, cycle),
      ArrowLeft: () => this.pointAt(row, earlier?.begin ?? cycle),
      ArrowRight: () => this.pointAt(row, later?.begin ?? cycle),
      PageUp: () => this.pointAt(row, cycle - this.cycles),
      PageDown: () => this.pointAt(row, cycle + this.cycles),
      Home: () => this.pointAt(row, from),
      End: () => this.pointAt(row, until),
      Enter: () => this.choose(),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      0: () => this.zoom(0),
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** @param {number} cycle */
  xOf(cycle) {
    return GUTTER + (clamp(cycle - this.left, 0, this.cycles)) * this.pixelsPerCycle;
  }

  /** @type {(pen: CanvasRenderingContext2D, tracks: Tracks<S>) => void} */
  drawLabels(pen, { rows }) {
    const step = Math.max(1, roundStep(90 / this.pixelsPerCycle));
    const [ink, rule] = [themeColour("faint"), themeColour("rule")];
    for (let n = Math.ceil(this.left / step); n * step < this.left + this.cycles; n++) {
      pen.fillStyle = rule;
      pen.fillRect(Math.round(this.xOf(n * step)), 4, 1, RULER + rows.length * this.rowHeight);
      pen.fillStyle = ink;
      pen.fillText(figure(n * step), this.xOf(n * step) + 4, RULER / 2);
    }
    pen.fillStyle = ink;
    pen.fillText("cycle", 0, RULER / 2);
    let clearFrom = 0;
    rows.forEach(({ label }, row) => {
      const top = RULER + row * this.rowHeight;
      if (!label || top < clearFrom) return;
      pen.fillText(label, 0, top + Math.max(this.rowHeight / 2, 5));
      clearFrom = top + 13;
    });
  }

  /** @type {(pen: CanvasRenderingContext2D, tracks: Tracks<S>) => void} */
  drawSpans(pen, tracks) {
    const paint = tracks.painter(pen);
    const { rowHeight, pixelsPerCycle, left } = this;
    const right = left + this.cycles;
    const height = rowHeight >= 4 ? rowHeight - 1 : rowHeight;
    tracks.rows.forEach(({ spans }, row) => {
      for (const span of spans) {
        const [begin, end] = [Math.max(span.begin, left), Math.min(span.end, right)];
        if (begin >= end) continue;
        paint(span, GUTTER + (begin - left) * pixelsPerCycle, RULER + row * rowHeight,
          (end - begin) * pixelsPerCycle, height);
      }
    });
  }

  draw() {
    const { canvas, tracks } = this;
    const pen = canvas.getContext("2d");
    if (!tracks || !pen) return;
    const height = Math.ceil(RULER + tracks.rows.length * this.rowHeight + 4);
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    this.drawLabels(pen, tracks);
    this.drawSpans(pen, tracks);
    this.outline(pen, this.cursor, "accent");
    this.outline(pen, this.chosen, "ink");
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {{row: number, cycle: number} | null} at
   * @param {string} colour
   */
  outline(pen, at, colour) {
    if (!at) return;
    const { begin, end } = this.spanAtCursor(at) ?? { begin: at.cycle, end: at.cycle + 1 };
    if (end <= this.left || begin >= this.left + this.cycles) return;
    pen.globalAlpha = 1;
    pen.lineWidth = 2;
    pen.strokeStyle = themeColour(colour);
    pen.strokeRect(this.xOf(begin) - 1, RULER + at.row * this.rowHeight - 1,
      this.xOf(end) - this.xOf(begin) + 2, this.rowHeight + 1);
  }
}
