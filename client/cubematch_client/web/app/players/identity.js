// Who this browser is: a name and a picture, a player from another device, and one that was lost.

import { readCode } from "../codes.js";
import { wasDealt } from "../game/seals.js";
import { client, setProfile, switchClient } from "../session.js";
import { newClient, tryClient } from "../sockets.js";
import { showNotice, state, update } from "../state.js";
import { attempt, goTo, revisit, startVisit, visit } from "../visit.js";
import { errorKey } from "../words.js";
import { roster, savedPlayer, savePlayer, saveProfile } from "./roster.js";

/** @import { State } from "../state.js" */

const RETRY_MS = 15_000;

/** @param {string} name @returns {Promise<boolean>} Whether the player now has it. */
export async function rename(name) {
  let taken = false;
  const renamed = client.rename(name).then((player) => {
    setProfile(player);
    taken = !player.generated || player.name === name || !name;
    if (!taken) showNotice("me.dropped");
  });
  await attempt(renamed, (code) => (code === "bad_message" ? "me.too_long" : errorKey(code)));
  return taken;
}

/** @param {number} [picture] */
export async function pickPicture(picture) {
  update({ picking: picture });
  await attempt(client.setPicture(picture).then(setProfile));
  if (state.picking === picture) update({ picking: undefined });
}

/** Whether to offer a name and a picture before a game with a friend. */
export function needsIntroducing() {
  return !savedPlayer(client.token).introduced && state.player?.picture === undefined;
}

export function noteIntroduced() {
  savePlayer(client.token, { introduced: true });
}

/** @param {NonNullable<State["arrival"]>} arrival */
export async function arriveWith(arrival) {
  // The code is a secret, so it stays out of the address bar and of the back button's reach.
  history.replaceState(null, "", location.pathname);
  startVisit({ arrival });
  if (state.lost || savedPlayer(client.token).blank) await acceptArrival();
}

export async function acceptArrival() {
  const { arrival } = state;
  if (!arrival) return;
  startVisit({ entering: true, page: "join" });
  const { signal } = visit;
  const next = await tryClient(arrival, signal);
  if (signal.aborted) return;
  if (!next.error) {
    switchClient(next);
    goTo("/me", "replaceState");
    return showNotice("transfer.done");
  }
  const wrong = arrival.card ? "bad_card" : "bad_transfer";
  history.replaceState(null, "", "#/join");
  startVisit({
    page: "join",
    wrongCode: next.error.code === "bad_token" ? wrong : next.error.code,
  });
}

/** Go on as a new guest, to the same address unless it was one of the old player's games. */
export function startAfresh() {
  switchClient(newClient());
  if (wasDealt(readCode(location.hash).key)) goTo("", "replaceState");
  else revisit();
}

/** Be a player in the roster. @param {string} token @returns {Promise<boolean>} Whether the server knows them. */
export async function switchTo(token) {
  const next = await tryClient({ token }, visit.signal);
  if (!next.error) switchClient(next);
  return !next.error;
}

/** @param {boolean} [asked] By the player, who then gets an answer. */
export async function retryLost(asked) {
  const { lost } = state;
  const { signal } = visit;
  if (!lost) return;
  if (await switchTo(lost.token)) revisit();
  else if (asked && !signal.aborted) showNotice("lost.still");
}

/** Try the page's own refused token again, now and then. */
export function keepRetrying() {
  let retrying = false;
  setInterval(async () => {
    if (retrying || document.hidden || state.page === "join" || state.page === "players") return;
    retrying = true;
    await retryLost();
    retrying = false;
  }, RETRY_MS);
}

/**
 * Whenever the server answers a hello, see if it knows an earlier player again.
 * @param {State} state
 * @param {State} before
 */
export async function tryUnknownTokens({ player, offline, lost }, before) {
  const welcomed = player && !offline && !client.error && (!before.player || before.offline);
  if (!welcomed && !(lost && !before.lost)) return;
  for (const { token } of roster().filter(({ unknown }) => unknown)) {
    const found = await tryClient({ token });
    found.close();
    if (!found.player) continue;
    saveProfile(token, found.player);
    savePlayer(token, { blank: false });
    return update({ returned: savedPlayer(token) });
  }
}
