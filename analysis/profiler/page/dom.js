// Making elements. A string always becomes a text node, so nothing that a user wrote is markup.

/** @typedef {Node | string} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const namespace = byId("roofline-plot").namespaceURI;
  return filled(document.createElementNS(namespace, tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Replaces what an element holds.
 * @param {string} id
 * @param {Child[]} children
 */
export function put(id, ...children) {
  byId(id).replaceChildren(...children);
}

/** @type {Map<string, string>} What the reader last chose in each menu. */
const remembered = new Map();

/** @param {string} id Of a menu. */
export const hasChosenIn = (id) => remembered.has(id);

/**
 * Fills a menu, and calls `choose` now and whenever the reader changes it. If it is filled again,
 * for another run or kernel, the reader's choice stays.
 * @param {string} id
 * @param {string[]} labels
 * @param {(index: number) => void} choose
 * @param {string[]} keys What makes an entry the same as one of before.
 */
export function menu(id, labels, choose, first = 0, keys = labels) {
  const select = /** @type {HTMLSelectElement} */ (byId(id));
  select.replaceChildren(...labels.map((label) => html("option", {}, label)));
  select.disabled = labels.length === 0;
  /** @param {number} index */
  const pick = (index) => {
    select.selectedIndex = index;
    choose(index);
  };
  select.onchange = () => {
    remembered.set(id, keys[select.selectedIndex]);
    choose(select.selectedIndex);
  };
  const kept = keys.findIndex((key) => key === remembered.get(id));
  if (labels.length > 0) pick(kept < 0 ? first : kept);
  return pick;
}

/**
 * Lets the reader pick among rows. Only one at a time is a stop for Tab, and the arrow keys move
 * among them.
 * @param {HTMLElement[]} rows
 * @param {(index: number) => void} onPick
 * @returns {(index: number) => void} Marks a row as the one picked; -1 marks none.
 */
export function pickableRows(rows, onPick) {
  let stop = rows[0];
  /** @param {number} index */
  const mark = (index) => {
    if (!stop) return;
    stop.tabIndex = -1;
    stop.removeAttribute("aria-current");
    stop = rows[index] ?? stop;
    stop.tabIndex = 0;
    if (index >= 0) stop.setAttribute("aria-current", "true");
  };
  /** @param {number} index */
  const pick = (index) => {
    onPick(index);
    mark(index);
    rows[index].focus();
  };
  rows.forEach((row, i) => {
    row.tabIndex = i === 0 ? 0 : -1;
    row.onclick = () => pick(i);
    row.onkeydown = (event) => {
      /** @type {Record<string, number>} */
      const targets = {
        ArrowUp: Math.max(i - 1, 0), ArrowDown: Math.min(i + 1, rows.length - 1),
        Home: 0, End: rows.length - 1, Enter: i, " ": i,
      };
      if (!(event.key in targets)) return;
      event.preventDefault();
      pick(targets[event.key]);
    };
  });
  return mark;
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 * @param {string[]} classes One for each column.
 */
export function table(headings, rows, classes = []) {
  /** @type {(tag: string, cells: Child[]) => HTMLElement} */
  const row = (tag, cells) =>
    html("tr", {}, ...cells.map((cell, i) => html(tag, { class: classes[i] ?? "" }, cell)));
  return html("table", {},
    html("thead", {}, row("th", headings)),
    html("tbody", {}, ...rows.map((cells) => row("td", cells))));
}

/** @param {number} share */
export function meter(share) {
  const fill = html("span", { class: "fill", style: `width:${100 * Math.min(share, 1)}%` });
  return html("div", { class: "bar whole" }, share > 0 ? fill : "");
}

/** @param {string} name A custom property of page.css, without its dashes. */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
