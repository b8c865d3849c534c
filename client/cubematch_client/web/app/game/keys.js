// The keyboard at the table. The board is one tab stop, and the arrows move within it.

import { all, byId, onKey } from "../ui/dom.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The board's tab stop, in reading order. */
let current = 0;

export function bindKeys() {
  onKey("game", (key) => {
    const calls = !byId("match").hidden && !document.activeElement?.closest("header, #match");
    if (Object.hasOwn(ARROWS, key)) return move(...ARROWS[key]);
    if (/^[1-6]$/.test(key)) return all("#hand button")[Number(key) - 1]?.click();
    return calls && (key === "Enter" || key === " ") && byId("match").click();
  });
  byId("board").addEventListener("focusin", ({ target }) => {
    setTabStop(all("#board button").indexOf(/** @type {HTMLElement} */ (target)));
  });
}

export function setTabStop(index = current) {
  current = index;
  all("#board button").forEach((hole, place) => {
    hole.tabIndex = place === current ? 0 : -1;
  });
}

export function focusBoard() {
  all("#board button")[current]?.focus();
}

/** @param {number} right @param {number} down */
function move(right, down) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const faces = all("#hand button");
  if (faces.includes(focused)) return faces[faces.indexOf(focused) + right + down]?.focus();
  /** @param {number} n */
  const within = (n) => Math.min(4, Math.max(0, n));
  if (byId("board").contains(focused)) {
    current = within(Math.floor(current / 5) + down) * 5 + within((current % 5) + right);
  }
  focusBoard();
}
