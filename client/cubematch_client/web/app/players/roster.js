// The players whose tokens this browser holds. `cubematch.token` says who a new tab is.
// Tabs write with no lock, so each player has keys of their own, and no late write can lose one.

import { erase, keysAfter, recall, remember } from "../storage.js";

/** @import { Player } from "../../library/types.js" */

/**
 * @typedef {object} SavedPlayer
 * @property {string} token
 * @property {string} [id] This and the next three are as the server last gave them.
 * @property {string} [name]
 * @property {number} [picture]
 * @property {boolean} [generated]
 * @property {boolean} [blank] A guest that this page made, who has done nothing yet.
 * @property {boolean} [unknown] The server refused the token, and may know it another day.
 * @property {boolean} [introduced] They have been offered a name and a picture.
 * @property {boolean} [notified] They have asked for notifications on this device.
 * @property {string} [joinedParty] The code of the last party that they joined here, until they leave it.
 * @property {boolean} [inParty] They may host or play in a party that is not over.
 */

/** Each unknown token costs a socket at every visit, so past this many, blank guests go. */
const MOST_KEPT = 10;

/** Read afresh each time, since another tab may have written. */
export function roster() {
  return keysAfter("player.").map((token) => savedPlayer(token));
}

/** The players whom a tab could switch to. @param {string} [present] A token. */
export function othersThan(present) {
  return roster().filter(({ token, blank }) => token !== present && !blank);
}

/** Whether a tab stays this player when another tab becomes someone else. @param {string} [token] */
export function isEstablished(token) {
  const { id, blank, unknown } = savedPlayer(token);
  return Boolean(id && !blank && !unknown);
}

/** The games for two on this device: each room's code, then its players' ids. @returns {string[][]} */
export function sharedGames() {
  return recall("shared") ?? [];
}

/** The id of the other player in such a game. @param {string} code @param {string} [token] */
export function partnerIn(code, token) {
  const [, ...ids] = sharedGames().find(([room]) => room === code) ?? [];
  const seat = ids.indexOf(savedPlayer(token).id ?? "");
  return seat < 0 ? undefined : ids[1 - seat];
}

/** That other player, if this browser still holds their token. @param {string} code @param {string} [token] */
export function savedPartnerIn(code, token) {
  const partner = partnerIn(code, token);
  return partner ? roster().find(({ id }) => id === partner) : undefined;
}

/** A token that release 0.1.0 stored has no entry. @param {string} [token] @returns {SavedPlayer} */
export function savedPlayer(token = "") {
  return { ...recall(`player.${token}`), token, blank: !token || recall(`blank.${token}`) };
}

/** @param {string | undefined} token @param {Partial<SavedPlayer>} changes */
export function savePlayer(token, { blank, ...changes }) {
  if (!token) return;
  if (blank) remember(`blank.${token}`, true);
  else if (blank === false) erase(`blank.${token}`);
  const kept = { ...recall(`player.${token}`), ...changes };
  remember(`player.${token}`, kept);
  const others = roster().filter((other) => other.token !== token);
  // A player who comes back with a new token needs the old one no more.
  if (changes.id) removePlayer(others.find(({ id }) => id === changes.id)?.token);
  if (blank && others.length >= MOST_KEPT) removePlayer(others.find((other) => other.blank)?.token);
}

/** @param {string | undefined} token @param {Player} player */
export function saveProfile(
  token,
  { id, name, picture, generated, public_name, card_made, rating },
) {
  const own = picture !== undefined || public_name || card_made || rating;
  savePlayer(token, {
    id,
    name,
    picture,
    generated,
    unknown: false,
    ...(own ? { blank: false } : {}),
  });
}

/**
 * A deleted or signed-out player is gone for good. Any other may be back with the server's data.
 * @param {string | undefined} token
 * @param {Error} [refusal]
 */
export function noteRefused(token, refusal) {
  if (refusal?.cause) removePlayer(token);
  else savePlayer(token, { unknown: true });
}

/** @param {string} [token] */
export function removePlayer(token) {
  erase(`player.${token}`);
  erase(`blank.${token}`);
}
