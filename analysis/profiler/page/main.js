// Starts the page, and ties its panels together.
import { showAccess } from "./access.js";
import { showBlocks } from "./blocks.js";
import { chooseLine, goToChosenLine } from "./choice.js";
import { markSweptRun, showAgainst, showSweep } from "./compare.js";
import { byId, menu, put } from "./dom.js";
import { showEngines } from "./engines.js";
import { DATA } from "./figures.js";
import { highlightInLanes, showLanes } from "./lanes.js";
import { showOccupancy, showTraffic } from "./machine.js";
import { showOverview, showSampling } from "./overview.js";
import { showRoofline } from "./roofline.js";
import { showSource } from "./source.js";
import { highlightInTimeline, showTimeline } from "./timeline.js";
import { redrawCharts } from "./tracks.js";

/** @import { Pick, Row, Run, View } from "./data.js" */

/**
 * The bar at the foot of the window, which keeps the reader's line in sight from any panel.
 * @param {View} view
 * @param {Pick | null} pick
 * @param {Row | undefined} row
 */
function showChosen({ section }, pick, row) {
  byId("chosen").hidden = !pick?.byReader;
  if (!pick) return;
  put("chosen-number", `${pick.file ? "Line" : "Instruction"} ${pick.line}`);
  put("chosen-text", row?.text.trim() ?? "");
  const file = section[pick.kind].rows.find((each) => each.file === pick.file)?.fileName;
  byId("chosen-edit").onclick = () => parent.postMessage({ edit: { file, line: pick.line } }, "*");
}

/** @param {View} view */
function showSection(view) {
  const title = `${view.run.label}: ${view.section.title}`;
  document.title = `${title} - simt profile`;
  put("heading", title);
  const showAccessOf = showAccess(view);
  showOverview(view);
  showTimeline(view, showLanes(view));
  showSource(view, (pick, row) => {
    showChosen(view, pick, row);
    highlightInTimeline(pick?.byReader ? pick : null);
    highlightInLanes(pick);
    if (pick) showAccessOf(pick);
  });
  showBlocks(view);
  showTraffic(view);
  showOccupancy(view);
  showRoofline(view);
  showSampling(view);
}

/** @param {Run | undefined} run */
function noticeFor(run) {
  if (!run) return "No run of the sweep could start.";
  if (run.status !== "ok") return `The run ended at a ${run.status}. Its counts stop there.`;
  return run.sections.length === 0 ? "The program launched no kernel." : "";
}

/** @param {Run | undefined} run */
function showRun(run) {
  const sections = run?.sections ?? [];
  put("notice", noticeFor(run));
  byId("notice").hidden = !noticeFor(run);
  byId("chosen").hidden = true;
  byId("section-label").hidden = sections.length < 2;
  for (const panel of document.querySelectorAll(".of-kernel, nav")) {
    panel.toggleAttribute("hidden", sections.length === 0);
  }
  showEngines(run);
  if (!run) return;
  const cycles = sections.map((section) => section.cycles);
  const labels = sections.map(({ title }, i) => `${i + 1}. ${title}`);
  // A sweep may change a kernel's grid, so that is no part of its key.
  menu("section", labels, (index) => showSection({ run, section: sections[index] }),
    cycles.indexOf(Math.max(...cycles)), labels.map((label) => label.split("<<<")[0]));
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").setAttribute("aria-pressed", `${dark}`);
  byId("theme").onclick = () => setTheme(!dark);
  redrawCharts();
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.onchange = () => setTheme(systemIsDark.matches);
setTheme(systemIsDark.matches);

// The playground shows the page in a frame. It sets the theme, and has an editor to go to.
addEventListener("message", ({ source, data }) => {
  if (source !== parent || typeof data?.playgroundIsDark !== "boolean") return;
  systemIsDark.onchange = null;
  setTheme(data.playgroundIsDark);
  byId("theme").hidden = true;
  byId("chosen-edit").hidden = false;
});

// In a frame that was given its text, as in a notebook, "#source" would mean the outer page's.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const panel = byId(link.getAttribute("href")?.slice(1) ?? "");
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
    panel.scrollIntoView();
  });
}

byId("chosen-show").onclick = goToChosenLine;
byId("chosen-clear").onclick = () => chooseLine(null);
addEventListener("keydown", ({ key }) => key === "Escape" && chooseLine(null));

byId("run-label").hidden = DATA.runs.length < 2;
const chooseRun = menu("run", DATA.runs.map(({ label }) => label), (index) => {
  showRun(DATA.runs[index]);
  markSweptRun(index);
});
if (DATA.runs.length === 0) showRun(undefined);
else if (DATA.sweep) showSweep(DATA.sweep, chooseRun);
else if (DATA.runs.length > 1) showAgainst(DATA.runs);
