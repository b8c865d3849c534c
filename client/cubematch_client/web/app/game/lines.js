// The board's geometry, and the helper's advice. What is legal still comes from the view.

import { legalMoves } from "../../cubematch.js";

/** @import { Push, View } from "../../library/types.js" */

const FIVE = [0, 1, 2, 3, 4];

/** @param {number} column @param {number} row */
const holeAt = (column, row) => `${"abcde"[column]}${row + 1}`;

const ROWS = FIVE.map((row) => FIVE.map((column) => holeAt(column, row)));
const LINES = [
  ...ROWS,
  ...FIVE.map((column) => FIVE.map((row) => holeAt(column, row))),
  FIVE.map((n) => holeAt(n, n)),
  FIVE.map((n) => holeAt(4 - n, n)),
];

/** In reading order. */
export const HOLES = ROWS.flat();

/** The same hole, seen from the other side. @param {string} hole */
export function mirrored([column, row]) {
  return "edcba"["abcde".indexOf(column)] + row;
}

/**
 * The push that adds to the fullest line.
 * @param {View} view
 * @param {number} [face] Consider only this one.
 * @returns {(Push & {line: string[]}) | undefined}
 */
export function bestPush(view, face) {
  const { board = {} } = view;
  let best;
  let bestWorth = 0;
  for (const push of legalMoves(view)) {
    if (push.face === undefined || push.face === board[push.hole]) continue;
    if (face !== undefined && push.face !== face) continue;
    for (const line of LINES.filter((holes) => holes.includes(push.hole))) {
      const worth = line.filter((hole) => board[hole] === push.face).length;
      if (worth > bestWorth) [best, bestWorth] = [{ ...push, line }, worth];
    }
  }
  return best;
}
