// Starts the page, and ties its panels together.
import { showAccess } from "./access.js";
import { showBlocks } from "./blocks.js";
import { markSweptRun, showAgainst, showSweep } from "./compare.js";
import { byId, menu, put } from "./dom.js";
import { DATA } from "./figures.js";
import { showLanes } from "./lanes.js";
import { showOccupancy, showTraffic } from "./machine.js";
import { showOverview, showSampling } from "./overview.js";
import { showRoofline } from "./roofline.js";
import { showSource } from "./source.js";
import { highlightInTimeline, showTimeline } from "./timeline.js";
import { redrawCharts } from "./tracks.js";

/** @import { Run, View } from "./data.js" */

/** @param {View} view */
function showSection(view) {
  const title = `${view.run.label}: ${view.section.title}`;
  document.title = `${title} - simt profile`;
  put("heading", title);
  const showAccessOf = showAccess(view);
  showOverview(view);
  showSource(view, (pick) => {
    highlightInTimeline(pick);
    if (pick) showAccessOf(pick);
  });
  showTimeline(view, showLanes(view));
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
  byId("section-label").hidden = sections.length < 2;
  for (const panel of document.querySelectorAll(".of-kernel, nav")) {
    panel.toggleAttribute("hidden", sections.length === 0);
  }
  if (!run) return;
  const cycles = sections.map((section) => section.cycles);
  menu("section", sections.map(({ title }, i) => `${i + 1}. ${title}`),
    (index) => showSection({ run, section: sections[index] }), cycles.indexOf(Math.max(...cycles)));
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

byId("run-label").hidden = DATA.runs.length < 2;
const chooseRun = menu("run", DATA.runs.map(({ label }) => label), (index) => {
  showRun(DATA.runs[index]);
  markSweptRun(index);
});
if (DATA.runs.length === 0) showRun(undefined);
else if (DATA.sweep) showSweep(DATA.sweep, chooseRun);
else if (DATA.runs.length > 1) showAgainst(DATA.runs);
