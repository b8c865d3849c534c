// The players whose tokens this browser holds. `cubematch.token` says which of them it is now.

import { recall, remember } from "./memory.js";

/** @import { Player } from "../library/types.js" */

/**
 * @typedef {object} Kept
 * @property {string} token
 * @property {string} [id] This and the next three are as the server last gave them.
 * @property {string} [name]
 * @property {number} [picture]
 * @property {boolean} [generated]
 * @property {boolean} [blank] A guest that this page made, who has done nothing yet.
 * @property {boolean} [unknown] The server refused the token, and may know it another day.
 * @property {boolean} [introduced] They have been offered a name and a picture.
 */

/** Each unknown token costs a socket at every visit, so past this many, blank guests go. */
const MOST_KEPT = 10;

/** Read afresh each time, since another tab may have written. @returns {Kept[]} */
export function roster() {
  return recall("players") ?? [];
}

/** A token that release 0.1.0 stored has no entry. @param {string} [token] @returns {Kept} */
export function keptAs(token = "") {
  return roster().find((kept) => kept.token === token) ?? { token, blank: !token };
}

/** @param {string | undefined} token @param {Partial<Kept>} changes */
export function keep(token, changes) {
  if (!token) return;
  const kept = { ...keptAs(token), ...changes };
  // A player who comes back with a new token needs the old one no more.
  const replaced = (/** @type {Kept} */ { id }) => id && id === kept.id && !kept.unknown;
  const others = roster().filter((other) => other.token !== token && !replaced(other));
  const blank = others.findIndex((other) => other.blank);
  if (others.length >= MOST_KEPT && blank >= 0) others.splice(blank, 1);
  remember("players", [...others, kept]);
}

/** @param {string | undefined} token @param {Player} player */
export function keepProfile(
  token,
  { id, name, picture, generated, public_name, card_made, rating },
) {
  const own = picture !== undefined || public_name || card_made || rating;
  keep(token, { id, name, picture, generated, unknown: false, ...(own ? { blank: false } : {}) });
}

/** @param {string} [token] */
export function discard(token) {
  const others = roster().filter((kept) => kept.token !== token);
  remember("players", others);
}
