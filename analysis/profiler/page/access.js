// Where the lanes of one access went: the sectors of global memory, and the banks of shared.
import { lineLink } from "./choice.js";
import { hasChosenIn, html, menu, put, svg } from "./dom.js";
import { inBytes, isOnLine, placeWords, plural, recordsOf, sum } from "./figures.js";

/** @import { Access, Pick, View } from "./data.js" */

const SECTOR_BYTES = 32;
const LINE_BYTES = 128;
const PICTURE = { left: 84, width: 512, top: 18, row: 15 };

/** @param {number} rows */
function accessPicture(rows) {
  const { left, width, top, row } = PICTURE;
  return svg("svg", {
    viewBox: `0 0 ${left + width + 2} ${top + rows * row + 2}`,
    role: "img",
    "aria-labelledby": "access-status",
  });
}

/** @type {(x: number, row: number, width: number, style: string) => Element} */
const cellAt = (x, row, width, style) => svg("rect", {
  x: PICTURE.left + x, y: PICTURE.top + row * PICTURE.row, width, height: PICTURE.row - 2,
  class: style,
});

/** @type {(x: number, row: number, text: string, style: string) => Element} */
const textAt = (x, row, text, style) => svg("text", {
  x: PICTURE.left + x, y: PICTURE.top + row * PICTURE.row + 10, class: style,
  "text-anchor": x < 0 ? "end" : "middle",
}, text);

/**
 * A cell that some lanes asked for. With several, it says how many.
 * @type {(x: number, row: number, width: number, lanes: number[]) => Element}
 */
const askedCell = (x, row, width, lanes) => {
  const text = lanes.length > 1 ? `×${lanes.length}` : `${lanes[0]}`;
  const label = textAt(x + width / 2, row, text, "on-solid small");
  if (6 * text.length > width - 2) {
    label.setAttribute("textLength", `${Math.max(width - 3, 1)}`);
    label.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
  return svg("g", {},
    svg("title", {}, `${lanes.length > 1 ? "lanes" : "lane"} ${lanes.join(", ")}`),
    cellAt(x + 0.5, row, width - 1, "solid"), width < 8 ? "" : label);
};

/** @param {number[][]} pairs Each a lane and its key. */
function lanesByKey(pairs) {
  /** @type {Map<number, number[]>} */
  const groups = new Map();
  for (const [lane, key] of pairs) groups.set(key, [...(groups.get(key) ?? []), lane]);
  return groups;
}

/** @param {Access} access */
function drawSectors(access) {
  const { bytes, element } = access;
  const global = recordsOf(access.global, 2);
  const perByte = PICTURE.width / LINE_BYTES;
  const asked = lanesByKey(global);
  const sectors = new Set(global.map(([, address]) => Math.floor(address / SECTOR_BYTES)));
  const lines = [...new Set(global.map(([, address]) => Math.floor(address / LINE_BYTES)))]
    .sort((a, b) => a - b);
  const picture = accessPicture(lines.length);
  const sectorWidth = SECTOR_BYTES * perByte;
  for (let i = 0; i < LINE_BYTES / SECTOR_BYTES; i++) {
    picture.append(textAt((i + 0.5) * sectorWidth, -1, `sector ${i}`, "faint"));
    lines.forEach((line, row) => picture.append(cellAt(i * sectorWidth + 1, row, sectorWidth - 2,
      sectors.has((line * LINE_BYTES) / SECTOR_BYTES + i) ? "moved" : "grid")));
  }
  lines.forEach((line, row) =>
    picture.append(textAt(-6, row, `0x${(line * LINE_BYTES).toString(16)}`, "faint")));
  for (const [address, lanes] of asked) {
    const row = lines.indexOf(Math.floor(address / LINE_BYTES));
    picture.append(askedCell((address % LINE_BYTES) * perByte, row, bytes * perByte, lanes));
  }
  const words = `${plural(global.length, "lane")} used ${inBytes(asked.size * bytes)} of global ` +
    `memory${element && `, from ${element}`}. Whole sectors move: ${sectors.size} of them, or ` +
    `${inBytes(sectors.size * SECTOR_BYTES)}, in ${plural(lines.length, "line")} of 128 bytes.`;
  return { picture, words };
}

/** @type {(access: Access, banks: number) => {picture: Element, words: string}} */
const drawBanks = (access, banks) => {
  const { bytes, isAtomic, passes } = access;
  const shared = recordsOf(access.shared, 2);
  const asked = shared.flatMap(([lane, address]) => Array.from(
    { length: Math.ceil(bytes / 4) }, (_, i) => [lane, Math.floor(address / 4) + i]));
  /** @type {[word: number, lanes: number[]][]} */
  const turns = isAtomic ? asked.map(([lane, word]) => [word, [lane]]) : [...lanesByKey(asked)];
  const width = PICTURE.width / banks;
  const picture = accessPicture(passes);
  for (let pass = 0; pass < passes; pass++) {
    picture.append(textAt(-6, pass, `pass ${pass + 1}`, "faint"),
      cellAt(0, pass, PICTURE.width, "grid"));
  }
  const depths = Array.from({ length: banks }, () => 0);
  for (const [word, lanes] of turns) {
    picture.append(askedCell((word % banks) * width, depths[word % banks]++, width, lanes));
  }
  picture.append(textAt(-6, -1, "bank", "faint"));
  for (let bank = 0; bank < banks; bank += Math.ceil(banks / 32)) {
    picture.append(textAt((bank + 0.5) * width, -1, `${bank}`, "faint small"));
  }
  const used = sum(depths.map((depth) => Math.min(depth, 1)));
  const words = `${plural(shared.length, "lane")} asked for ${plural(turns.length, "word")} of ` +
    `shared memory, in ${used} of its ${banks} banks. A bank serves one word at a time, so that ` +
    `takes ${plural(passes, "pass", "passes")}.`;
  return { picture, words };
};

/** @param {Access} access */
function describeStack({ stack }) {
  const lanes = recordsOf(stack, 2).length;
  const words = `${plural(lanes, "lane")} used the stack, which is interleaved so ` +
    "that the same word of all 32 makes one line.";
  return { picture: html("span"), words };
}

/**
 * @param {View} view
 * @returns {(pick: Pick) => void} Shows the dearest access of a line, if it made any.
 */
export function showAccess({ run, section: { samples } }) {
  const { accesses, instructions } = samples ?? { accesses: [], instructions: [] };
  put("access-picture");
  put("access-status", "No access to memory was sampled.");
  const labels = accesses.map(({ instruction }) => placeWords(instructions[instruction]));
  const choose = menu("access-choice", labels, (index) => {
    const access = accesses[index];
    const parts = [
      ...(access.global ? [drawSectors(access)] : []),
      ...(access.shared ? [drawBanks(access, run.machine.banks)] : []),
      ...(access.stack ? [describeStack(access)] : []),
    ];
    put("access-picture", ...parts.map(({ picture }) => picture));
    const instruction = instructions[access.instruction];
    put("access-status", "At ", lineLink(instruction, instruction.place),
      `, in warp ${access.warp} of block ${access.block}, `,
      parts.map(({ words }) => words).join(" "));
  });
  return (pick) => {
    const isOn = (/** @type {Access} */ each) => isOnLine(instructions[each.instruction], pick);
    const index = accesses.findIndex(isOn);
    if (index >= 0 && (pick.byReader || !hasChosenIn("access-choice"))) choose(index);
  };
}
