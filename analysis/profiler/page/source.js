// The source, with each line's figures and its heat.
import { choice, chooseLine } from "./choice.js";
import { byId, html, menu, meter, pickableRows, put } from "./dom.js";
import { counted, figure, percent, plural, ratio } from "./figures.js";
import { stallsByReason, stallsOf, stateBar, STATES } from "./states.js";

/** @import { Cost, ListingKind, Pick, Place, Row, View } from "./data.js" */

/** @type {(cost: Cost, member: string) => number} */
const cached = (cost, member) =>
  counted(cost, `global.${member}`) + counted(cost, `local.${member}`);

/** @type {{title: string, of: (cost: Cost) => number}[]} */
const HEATS = [
  { title: "stalls", of: stallsOf },
  { title: "instructions", of: (cost) => counted(cost, "warp_instructions") },
  { title: "idle lanes", of: (cost) => counted(cost, "idled_lanes") },
  { title: "sectors", of: (cost) => cached(cost, "sectors") },
  { title: "bank passes", of: (cost) => counted(cost, "shared.passes") },
];

/** @type {(amount: number, count: number) => string} */
const mean = (amount, count) => (count > 0 ? figure(amount / count) : "");

/** @type {{title: string, hint: string, of: (cost: Cost) => string}[]} */
const COLUMNS = [
  {
    title: "Issued", hint: "Warp instructions",
    of: (cost) => figure(counted(cost, "warp_instructions")),
  },
  {
    title: "Lanes", hint: "Active lanes, of 32",
    of: (cost) => mean(counted(cost, "thread_instructions"), counted(cost, "warp_instructions")),
  },
  {
    title: "Stalls", hint: "Cycles that warps waited because of the line",
    of: (cost) => (stallsOf(cost) > 0 ? figure(stallsOf(cost)) : ""),
  },
  {
    title: "Sectors", hint: "32-byte sectors a request",
    of: (cost) => mean(cached(cost, "sectors"), cached(cost, "requests")),
  },
  {
    title: "Passes", hint: "Passes through the banks of shared memory a request",
    of: (cost) => mean(counted(cost, "shared.passes"), counted(cost, "shared.requests")),
  },
];

/** @type {(text: string, kind: ListingKind) => (Node | string)[]} */
const withComment = (text, kind) => {
  // In C and PTX a semicolon ends a statement, and in assembly it has words after it.
  const comment = kind === "origin" ? /\/\/|\/\*/ : /\/\/|\/\*|[;#](?!\s*($|\/\/))/;
  const unquoted = text.replace(/"(\\.|[^"\\])*"/g, (string) => "_".repeat(string.length));
  const at = unquoted.search(comment);
  return at < 0 ? [text] : [text.slice(0, at), html("span", { class: "comment" }, text.slice(at))];
};

/** @type {(row: Row, cost: Cost) => string} */
const describeLine = (row, cost) => {
  const reasons = stallsByReason(cost).flatMap((cycles, state) =>
    cycles > 0 ? [`${figure(cycles)} ${STATES[state].name}`] : []);
  const splits = counted(cost, "divergent_branches");
  return `${row.file ? "Line" : "Instruction"} ${row.line} issued ` +
    plural(counted(cost, "warp_instructions"), "time") +
    (splits > 0 ? ` and split its warp ${plural(splits, "time")}` : "") +
    (reasons.length ? `. The cycles of stalls that it caused: ${reasons.join(", ")}.` : ".");
};

/**
 * @param {Row} row
 * @param {ListingKind} kind
 * @param {{heat: typeof HEATS[0], most: number, all: number}} scale
 */
function sourceRow({ cost, line, text }, kind, { heat, most, all }) {
  const amount = cost ? heat.of(cost) : 0;
  const bar = !cost || amount === 0 ? ""
    : heat.of === stallsOf ? stateBar(stallsByReason(cost), most)
    : meter(amount / most);
  const tint = `background:rgb(var(--heat) / ${0.3 * Math.sqrt(ratio(amount, most))})`;
  return html("tr", {},
    ...COLUMNS.map((column) =>
      html("td", { class: "count", "data-title": column.title }, cost ? column.of(cost) : "")),
    html("td", { class: "wide" }, bar),
    html("td", { class: "share" }, amount > 0 ? percent(amount / all) : ""),
    html("td", { class: "dim number" }, `${line}`),
    html("td", { class: "code", style: tint }, ...withComment(text, kind)));
}

/**
 * Scrolls the listing, and not the page, to put the row in its middle if it is near an edge.
 * @param {HTMLElement} row
 */
function bringIntoListing(row) {
  const box = byId("source-table");
  const [inner, outer] = [row.getBoundingClientRect(), box.getBoundingClientRect()];
  const margin = Math.min(outer.height / 4, 80);
  if (inner.top >= outer.top + margin && inner.bottom <= outer.bottom - margin) return;
  box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}

/**
 * @param {Row[]} rows
 * @param {ListingKind} kind
 * @param {{heat: typeof HEATS[0], most: number, all: number}} scale
 * @returns {HTMLElement[]} The rows of the lines that ran.
 */
function drawListing(rows, kind, scale) {
  const body = html("tbody");
  const elements = rows.flatMap((row, i) => {
    const follows = i > 0 && rows[i - 1].line + 1 === row.line;
    const title = row.fileName ?? (follows ? "" : "⋮");
    if (title) {
      body.append(html("tr", {}, html("td", { colspan: COLUMNS.length + 3 }),
        html("th", { class: "left" }, title)));
    }
    const element = body.appendChild(sourceRow(row, kind, scale));
    return row.cost ? [element] : [];
  });
  const headings = html("tr", {},
    ...COLUMNS.map(({ title, hint }) => html("th", { title: hint }, title)),
    html("th", { class: "left", colspan: 2 }, `Share of ${scale.heat.title}`),
    html("th", {}, "Line"), html("th", { class: "left" }, "Source"));
  put("source-table", html("table", {}, html("thead", {}, headings), body));
  return elements;
}

/** @typedef {Row & Place & {cost: Cost}} RanRow */

/** @type {(rows: Row[]) => RanRow[]} */
const rowsThatRan = (rows) => /** @type {RanRow[]} */ (rows.filter((row) => row.cost));

/** @type {(rows: Row[], kind: ListingKind, place: Place) => number} */
const indexOfPlace = (rows, kind, place) =>
  rows.findIndex(({ file, line }) => file === place[kind][0] && line === place[kind][1]);

/** @type {{kind: ListingKind, text: string} | undefined} The chosen line as it was last shown. */
let lastShown;

/**
 * @param {View} view
 * @param {ListingKind} kind
 * @param {typeof HEATS[0]} heat
 * @param {(pick: Pick | null, row?: Row) => void} onPick
 */
function showListing({ section }, kind, heat, onPick) {
  const ran = rowsThatRan(section[kind].rows);
  const amounts = ran.map(({ cost }) => heat.of(cost));
  const scale = { heat, most: Math.max(0, ...amounts), all: heat.of(section.total) };
  const elements = drawListing(section[kind].rows, kind, scale);
  const mark = pickableRows(elements, (index) => chooseLine(ran[index]));
  const hottest = ran[amounts.indexOf(scale.most)];
  choice.follow = () => {
    const place = choice.place ?? hottest;
    if (!place) {
      put("source-status", "No instruction ran.");
      return onPick(null);
    }
    const index = indexOfPlace(ran, kind, place);
    const [file, line] = place[kind];
    const row = ran.at(index < 0 ? ran.length : index);
    mark(index);
    // A row that was clicked stays under the pointer.
    if (row && !elements[index].matches(":hover")) bringIntoListing(elements[index]);
    lastShown = row && { kind, text: row.text };
    put("source-status", row
      ? describeLine(row, row.cost)
      : `Line ${line} is not among the dearest, which are all that the page holds.`);
    onPick({ kind, file, line, byReader: choice.place !== null }, row);
  };
  choice.follow();
}

/**
 * The choice outlives a change of run or kernel if the same line ran there too.
 * @param {View} view
 */
function keepChoiceIn({ section }) {
  if (!choice.place) return;
  const kind = lastShown?.kind ?? "assembly";
  const ran = rowsThatRan(section[kind].rows);
  const row = ran[indexOfPlace(ran, kind, choice.place)];
  choice.place = row && row.text === lastShown?.text ? row : null;
}

/**
 * @param {View} view
 * @param {(pick: Pick | null, row?: Row) => void} onPick
 */
export function showSource(view, onPick) {
  const { origin, assembly } = view.section;
  /** @type {[ListingKind, string][]} */
  const both = [["assembly", "the assembly"], ["origin", "the compiler's source (.loc)"]];
  const kinds = origin.rows.length === 0 ? both.slice(0, 1)
    : assembly.rows.length === 0 ? both.slice(1) : both;
  const heats = view.run.timed ? HEATS : HEATS.slice(1);
  const hasText = origin.rows.some((row) => row.file && row.text);
  byId("listing-label").hidden = kinds.length < 2;
  keepChoiceIn(view);
  menu("listing", kinds.map(([, label]) => label), (which) =>
    menu("heat", heats.map(({ title }) => title), (index) =>
      showListing(view, kinds[which][0], heats[index], onPick)),
  hasText ? kinds.length - 1 : 0);
}
