// The source, with each line's figures and its heat.
import { byId, html, menu, meter, put } from "./dom.js";
import { counted, figure, percent, plural, ratio } from "./figures.js";
import { stallsByReason, stallsOf, stateBar, STATES } from "./states.js";

/** @import { Cost, ListingKind, Pick, Row, View } from "./data.js" */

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
  return html("tr", cost ? { tabindex: -1 } : {},
    ...COLUMNS.map((column) => html("td", {}, cost ? column.of(cost) : "")),
    html("td", { class: "wide" }, bar),
    html("td", {}, amount > 0 ? percent(amount / all) : ""),
    html("td", { class: "dim" }, `${line}`),
    html("td", { class: "code", style: tint }, ...withComment(text, kind)));
}

/**
 * Only one row at a time is a stop for Tab, and the arrow keys move among them.
 * @param {HTMLElement[]} elements
 * @param {number} first
 * @param {(index: number | null) => void} onPick
 */
function makePickable(elements, first, onPick) {
  let stop = first;
  /** @param {number | null} index */
  const pick = (index) => {
    elements[stop].tabIndex = -1;
    elements[stop].classList.remove("picked");
    stop = index ?? stop;
    elements[stop].tabIndex = 0;
    elements[stop].classList.toggle("picked", index !== null);
    elements[stop].focus();
    onPick(index);
  };
  elements[stop].tabIndex = 0;
  elements.forEach((element, i) => {
    const toggled = () => (element.classList.contains("picked") ? null : i);
    element.onclick = () => pick(toggled());
    element.onkeydown = (event) => {
      /** @type {Record<string, number | null>} */
      const targets = {
        ArrowUp: Math.max(i - 1, 0), ArrowDown: Math.min(i + 1, elements.length - 1),
        Home: 0, End: elements.length - 1, Enter: toggled(), " ": toggled(), Escape: null,
      };
      if (!(event.key in targets)) return;
      event.preventDefault();
      pick(targets[event.key]);
    };
  });
}

/**
 * @param {View} view
 * @param {ListingKind} kind
 * @param {typeof HEATS[0]} heat
 * @param {(pick: Pick | null) => void} onPick
 */
function drawListing({ section }, kind, heat, onPick) {
  const { rows } = section[kind];
  const ran = rows.flatMap((row) => (row.cost ? [{ row, cost: row.cost }] : []));
  const amounts = ran.map(({ cost }) => heat.of(cost));
  const scale = { heat, most: Math.max(0, ...amounts), all: heat.of(section.total) };
  const body = html("tbody");
  /** @type {HTMLElement[]} */
  const elements = [];
  rows.forEach((row, i) => {
    const follows = i > 0 && rows[i - 1].line + 1 === row.line;
    const title = row.fileName ?? (follows ? "" : "⋮");
    if (title) {
      body.append(html("tr", {}, html("td", { colspan: COLUMNS.length + 3 }),
        html("th", { class: "left" }, title)));
    }
    const element = body.appendChild(sourceRow(row, kind, scale));
    if (row.cost) elements.push(element);
  });
  const headings = html("tr", {},
    ...COLUMNS.map(({ title, hint }) => html("th", { title: hint }, title)),
    html("th", { class: "left", colspan: 2 }, `Share of ${heat.title}`),
    html("th", {}, "Line"), html("th"));
  put("source-table", html("table", {}, html("thead", {}, headings), body));
  put("source-status", ran.length ? "" : "No instruction ran.");
  onPick(null);
  if (ran.length === 0) return;

  const hottest = amounts.indexOf(scale.most);
  makePickable(elements, hottest, (index) => {
    const picked = index === null ? null : ran[index];
    put("source-status", picked ? describeLine(picked.row, picked.cost) : "");
    onPick(picked && { kind, file: picked.row.file, line: picked.row.line });
  });
  const box = byId("source-table");
  box.scrollTop = elements[hottest].offsetTop - 0.75 * box.clientHeight;
}

/**
 * @param {View} view
 * @param {(pick: Pick | null) => void} onPick
 */
export function showSource(view, onPick) {
  const listing = /** @type {HTMLSelectElement} */ (byId("listing"));
  const hasOrigin = view.section.origin.rows.length > 0;
  const hasAssembly = view.section.assembly.rows.length > 0;
  byId("listing-label").hidden = !hasOrigin || !hasAssembly;
  const hasText = view.section.origin.rows.some((row) => row.file && row.text);
  listing.value = hasText || !hasAssembly ? "origin" : "assembly";
  const heats = view.run.timed ? HEATS : HEATS.slice(1);
  menu("heat", heats.map(({ title }) => title), (index) => {
    const draw = () =>
      drawListing(view, /** @type {ListingKind} */ (listing.value), heats[index], onPick);
    listing.onchange = draw;
    draw();
  });
}
