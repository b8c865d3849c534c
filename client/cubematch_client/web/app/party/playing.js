// The party that this page plays in. It leads its player to each game, and back after the reveal.

import { enter } from "../game/rooms.js";
import { savePlayer } from "../players/roster.js";
import { client } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { play } from "../ui/sounds.js";
import { goTo, goToGame, revisit, visit } from "../visit.js";

/** @import { Party } from "../../library/party.js" */
/** @import { Room } from "../../library/room.js" */
/** @import { PartyView, View } from "../../library/types.js" */
/** @import { Scene, State } from "../state.js" */

/** How long a verdict stays after its last change, and how long if the next game is waiting. */
const ENJOYING_MS = 6000;
const HURRIED_MS = 3000;
const BUZZ_MS = 200;

/** It outlasts a visit, so that a child who wanders off is called back. @type {Party | undefined} */
let joined;
/** The game, or the results, that the player was last led or called to. */
let called = "";
/** The page's own bot game, which is taken up again at the next wait. @type {string | undefined} */
let practice;
/** @type {Promise<Room> | undefined} */
let making;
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
  savePlayer(client.token, { blank: false, inParty: true });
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

/** A game against a house bot that is not in the party, which scores nothing. @param {View} view @param {PartyView} party */
export function isWarmUp(view, { standings }) {
  const { id } = view.players[1 - view.seat];
  return isAgainstHouse(view) && !standings.some((each) => each.id === id);
}

/** @param {View} view */
function isAgainstHouse({ players, seat }) {
  return (players[1 - seat]?.bot ?? "remote") !== "remote";
}

/** @param {string} [code] */
function isUnfinished(code) {
  return Boolean(code && client.unfinished.includes(code));
}

/** Play the bot that the party has dealt, or else one of the page's own, for as long as the wait lasts. */
export async function warmUp() {
  const { signal } = visit;
  if (seated === visit) return;
  const dealt = joined?.room && isWarmUp(joined.room.view, joined.view) ? joined.room : undefined;
  let code = [dealt?.code, practice].find(isUnfinished);
  if (!code) {
    making ??= client.create({ bot: "easy", starter: "host" }).finally(() => (making = undefined));
    code = practice = (await making).code;
  }
  if (!signal.aborted) sitAt(code);
}

/** @param {string} code */
function sitAt(code) {
  if (seated === visit) return;
  seated = visit;
  enter(client.join(code));
  if (state.dialog === "menu") update({ dialog: "" });
}

/** Take the player to wherever they should be now. @param {State} state */
export function lead(state) {
  if (!joined) return;
  const { page, party, view } = state;
  const { code, room } = joined;
  // The client doesn't hear the end of a game that the player has walked out of.
  const live = room && joined.standing?.state === "playing" && isUnfinished(room.code);
  const counted = live && !isWarmUp(room.view, joined.view);
  const next = counted ? room.code : undefined;
  const news = next ?? joined.view.results_key;
  const here = page === "party" && party?.party === code;
  if (news && news !== called) {
    called = news;
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
    // A house bot can wait, and a child may not be able to read the question.
    if (!here) (view && isAgainstHouse(view) ? goTo : goToGame)(`party=${code}`);
    else if (next && !view) play("line");
  }
  if (!here) return;
  if (!view) return next && sitAt(next);
  if (view.phase === "over") moveOnFrom(view, state, Boolean(next));
  else if (news && isWarmUp(view, party)) revisit();
}

/** @param {View} view Of a finished game. @param {State} state @param {boolean} hurried */
function moveOnFrom(view, { scene, dialog }, hurried) {
  const { reason, by } = view.result ?? {};
  if (reason === "aborted" && by !== undefined) {
    // Its room says that nobody wins, but the party gives the points to the player who came.
    const won = by !== view.seat && joined && !isWarmUp(view, joined.view);
    revisit();
    if (won) showNotice("party.walkover");
    return;
  }
  if (scene?.beat !== "verdict") return;
  const now = performance.now();
  // Turning the board or opening a dialog earns more time, unless an opponent is waiting.
  const busy = (scene !== verdict.scene || dialog) && !hurried;
  if (verdict.visit !== visit || busy) verdict = { visit, scene, since: now };
  if (now - verdict.since >= (hurried ? HURRIED_MS : ENJOYING_MS)) revisit();
}
