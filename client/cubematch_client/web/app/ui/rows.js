// Draws a list: games, open tables, a leaderboard or devices.

import { drawPicture } from "./art.js";
import { children, keyedChildren, part, setAria, setText } from "./dom.js";

/**
 * @typedef {object} Row
 * @property {string} key What it stands for. A row never comes to stand for something else.
 * @property {string | number} picture
 * @property {string} title
 * @property {string} detail
 * @property {string} [figure]
 * @property {Record<string, string>} [tap] Its `data-` attributes. With them, it is a button.
 * @property {{sign: string, label: string, tap: Record<string, string>, own?: boolean}} [beside] A second button.
 * @property {boolean} [own] It is in the player's colour.
 */

/** @param {HTMLElement} list @param {Row[]} [rows] Absent until the server has answered. */
export function drawRows(list, rows) {
  const items = keyedChildren(list, "li", rows?.map(({ key }) => key) ?? []);
  setAria(list, { busy: !rows });
  rows?.forEach(({ picture, title, detail, figure = "", tap, own, beside }, index) => {
    const [row, second] = children(items[index], tap ? "button" : "div", beside ? 2 : 1);
    row.className = own ? "row sun" : "row";
    Object.assign(row.dataset, tap);
    drawPicture(row, picture);
    for (const [name, text] of Object.entries({ title, detail, figure })) {
      setText(part(row, name), text);
    }
    if (!beside) return;
    second.className = beside.own ? "round sun" : "round";
    Object.assign(second.dataset, beside.tap);
    drawPicture(second, beside.sign, "sign");
    setAria(second, { label: beside.label });
  });
}
