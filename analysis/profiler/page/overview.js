// The headline figures, what limits the kernel, and what the page has only a sample of.
import { lineLink } from "./choice.js";
import { html, meter, put, table } from "./dom.js";
import {
  DATA, LANES, counted, figure, percent, plural, ratio, recordsOf, scaled, sum,
} from "./figures.js";
import { achievedOccupancy } from "./machine.js";
import { cyclesByState, ISSUED, stateBar, stateKey, STATES } from "./states.js";

/** @import { Listing, Samples, Section, View } from "./data.js" */

/** @param {View} view */
function tiles({ run, section }) {
  const issued = counted(section.total, "warp_instructions");
  const lanes = ratio(counted(section.total, "thread_instructions"), issued * LANES);
  const time = scaled(section.seconds * 1e9, [" ns", " µs", " ms", " s"]);
  const cycles = `${section.estimated ? "estimated " : ""}cycles on ${run.machine.name}`;
  const timed = [[figure(section.cycles), cycles], [time, "simulated"]];
  const blocks = section.blocks === 1 ? "block" : "blocks";
  return [
    ...(run.timed ? timed : []),
    [figure(issued), "warp instructions"],
    [percent(lanes), "of lanes active"],
    [figure(section.blocks), `${blocks} of ${plural(section.occupancy.threads, "thread")}`],
  ].map(([value, label]) => html("div", {}, html("b", {}, value), label));
}

/** @param {View} view */
function warpTime({ section: { total } }) {
  const amounts = cyclesByState(total);
  const all = sum(amounts);
  const keys = amounts.map((amount, state) =>
    amount > 0 ? stateKey(state, `${STATES[state].name} ${percent(amount / all)}`) : "");
  return [
    html("h3", {}, "How a warp spends its time"),
    stateBar(amounts, all, "tall"),
    html("div", { class: "legend" }, ...keys),
  ];
}

/**
 * "Issued" is a share of a warp's cycles, and "instruction issue" of a scheduler's.
 * @param {View} view
 */
function issueNote({ section }) {
  const amounts = cyclesByState(section.total);
  const ofScheduler = section.usage.find(({ name }) => name === "instruction issue")?.share;
  if (!ofScheduler) return "";
  const ofWarp = ratio(amounts[ISSUED], sum(amounts));
  return `Instruction issue is ${percent(ofScheduler)} of the schedulers' cycles, and “issued” ` +
    `is ${percent(ofWarp)} of one warp's. They differ because a scheduler has ` +
    `${figure(ofScheduler / ofWarp)} warps on average, and each issues from one at a time.`;
}

/** @param {Section["limits"][0]} sentence */
function linkedSentence({ text, link }) {
  const at = link ? text.indexOf(link.place) : -1;
  if (!link || at < 0) return html("li", {}, text);
  return html("li", {},
    text.slice(0, at), lineLink(link, link.place), text.slice(at + link.place.length));
}

/** @param {View} view */
export function showOverview(view) {
  const { run, section } = view;
  put("tiles", ...tiles(view));
  put("limits", ...section.limits.map(linkedSentence));
  put("warp-time", ...(run.timed ? warpTime(view) : []));
  const rows = section.usage.map(({ name, share }) => [name, meter(share), percent(share)]);
  const usage = table(["Part", "How busy", "Share"], rows, ["left capital", "left wide"]);
  put("usage", rows.length ? usage : "");
  put("overview-notes", ...[issueNote(view), achievedOccupancy(view)].map((note) =>
    note && html("p", { class: "help" }, note)));
}

/** @param {Listing} listing */
function listingNotes({ rows, linesRun }) {
  const shown = rows.filter((row) => row.cost).length;
  if (shown === linesRun) return [];
  return [`The source shows only the dearest ${figure(shown)} of ${plural(linesRun, "line")}.`];
}

/**
 * @param {View} view
 * @param {Samples} samples
 */
function sampleNotes({ run, section }, samples) {
  const blocks = recordsOf(samples.blocks, 5).length;
  const timelines = samples.timelines.map(({ sm, from, until }) =>
    `SM ${sm} ${from === 0 && until === samples.cycles
      ? "throughout"
      : `from cycle ${figure(from)} to ${figure(until)}`}`);
  const timed = [
    `Warps by cycle: ${timelines.join("; ") || "none"}. The launch took ` +
      `${plural(samples.cycles, "cycle")} on ${plural(run.machine.sms, "SM")}, and ` +
      "--sample-from CYCLE samples a later part of it.",
    `Blocks on SMs: ${figure(blocks)} of ${figure(section.blocks)}, the first to ` +
      "come to each SM.",
  ];
  return [
    ...(section.launches > 1 ? ["The samples are of this kernel's first launch."] : []),
    ...(run.timed ? timed : []),
    "Lanes: the warps of the timeline, and one that was seen to lose lanes, if any was.",
    `Sectors and banks: one access of ${figure(samples.accesses.length)} of the ` +
      `${plural(samples.accessCount, "instruction")} that made any.`,
  ];
}

/** @param {View} view */
export function showSampling(view) {
  const { run, section } = view;
  const notes = [
    "The totals and each line's figures are exact: they count every instruction.",
    ...listingNotes(section.assembly),
    ...listingNotes(section.origin),
    ...(section.samples ? sampleNotes(view, section.samples) : ["No samples were kept of it."]),
  ];
  if (run.sections.length < run.sectionCount) {
    notes.push(`The page has the first ${run.sections.length} of ${run.sectionCount} kernels.`);
  }
  notes.push(`Made by simt ${DATA.version}.`);
  put("sampled-list", ...notes.map((note) => html("li", {}, note)));
}
