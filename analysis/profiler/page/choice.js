// The line that the reader has chosen. Any panel can choose one, and the source then shows it.
import { byId, html } from "./dom.js";

/** @import { Place } from "./data.js" */

/** @type {{place: Place | null, follow: () => void}} */
export const choice = { place: null, follow: () => {} };

/** @param {Place | null} place */
export function chooseLine(place) {
  choice.place = place;
  choice.follow();
}

export function goToChosenLine() {
  const row = byId("source-table").querySelector("[aria-current]");
  (row ?? byId("source")).scrollIntoView({ block: "center" });
  if (row instanceof HTMLElement) row.focus({ preventScroll: true });
}

/** @type {(place: Place, words: string) => HTMLElement} */
export const lineLink = (place, words) => {
  const link = html("a", { href: "#source" }, words);
  link.onclick = (event) => {
    event.preventDefault();
    chooseLine(place);
    goToChosenLine();
  };
  return link;
};
