// The party that this page plays in. It leads its player to each game, and back after the reveal.

import { currentRoom, enter } from "../rooms.js";
import { keep } from "../roster.js";
import { callTo, client, goTo, revisit, visit } from "../session.js";
import { play } from "../sounds.js";
import { notify, state } from "../state.js";

/** @import { Party } from "../../library/party.js" */
/** @import { PartyView, View } from "../../library/types.js" */
/** @import { Scene, State } from "../state.js" */

/** How long a verdict stays after its last change, and how long if the next game is waiting. */
const ENJOYING_MS = 6000;
const HURRIED_MS = 3000;
const BUZZ_MS = 200;

/** It outlasts a visit, so that a child who wanders off is called back. @type {Party | undefined} */
let joined;
/** The game that the player was last led or called to. */
let called = "";
/** The last visit in which they sat down. @type {AbortController | undefined} */
let seated;
/** The verdict on show. @type {{visit?: AbortController, scene?: Scene, since: number}} */
let verdict = { since: 0 };

/** Follow a party for one visit, or for as long as this page plays in it. @param {string} code @param {AbortSignal} signal */
export async function reach(code, signal) {
  if (joined?.code === code) return joined;
  const party = await client.followParty(code);
  signal.addEventListener("abort", () => party === joined || party.unfollow());
  return party;
}

/** @param {Party} party */
export function hasJoined(party) {
  return party === joined;
}

/** Play in a party, or come back to it. @param {string} code */
export async function join(code) {
  const party = await client.joinParty(code);
  keep(client.token, { blank: false });
  if (party !== joined) {
    joined?.unfollow();
    joined = party;
    party.addEventListener("game", () => lead(state));
    party.addEventListener("change", () => lead(state));
    party.addEventListener("gone", () => {
      if (joined === party) joined = undefined;
    });
  }
  lead(state);
}

export async function leave() {
  const party = joined;
  joined = undefined;
  const left = party?.leave();
  goTo("", "replaceState");
  await left;
}

/** A game against a bot, for a player who has no opponent in this round. @param {View} view @param {PartyView} party */
export function isWarmUp({ players, seat }, { standings }) {
  const { id, bot } = players[1 - seat];
  return Boolean(bot) && bot !== "remote" && !standings.some((each) => each.id === id);
}

/** The player's unfinished game in the party, if they have one. */
export function dealtGame() {
  const room = joined?.room;
  if (!joined || !room || !client.unfinished.includes(room.code)) return undefined;
  return { code: room.code, warmUp: isWarmUp(room.view, joined.view) };
}

/** @param {string} code */
export function sitAt(code) {
  if (seated === visit) return;
  seated = visit;
  enter(client.join(code));
}

/** Take the player to wherever they should be now. @param {State} state */
export function lead({ page, party, view, scene }) {
  if (!joined) return;
  const game = dealtGame();
  const next = game?.warmUp ? undefined : game?.code;
  const fresh = next && next !== called;
  const here = page === "party" && party?.party === joined.code;
  if (fresh) {
    called = next;
    if (!here) callTo(`party=${joined.code}`);
    else if (!view) play("line");
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
  }
  if (!here) return;
  if (!view) return next && sitAt(next);
  if (view.phase === "over") moveOnFrom(view, scene, Boolean(next));
  else if (next && next !== currentRoom?.code && isWarmUp(view, party)) revisit();
}

/** @param {View} view Of a finished game. @param {Scene | undefined} scene @param {boolean} hurried */
function moveOnFrom(view, scene, hurried) {
  const { reason, by } = view.result ?? {};
  if (reason === "aborted" && by !== undefined) {
    // Its room says that nobody wins, but the party gives the points to the player who came.
    const won = by !== view.seat && joined && !isWarmUp(view, joined.view);
    revisit();
    if (won) notify("party.walkover");
    return;
  }
  if (scene?.beat !== "verdict") return;
  const now = performance.now();
  // Turning the board earns more time, unless an opponent is waiting.
  const turned = scene !== verdict.scene && !hurried;
  if (verdict.visit !== visit || turned) verdict = { visit, scene, since: now };
  if (now - verdict.since >= (hurried ? HURRIED_MS : ENJOYING_MS)) revisit();
}
