// The party that this page's player has joined. The page opens each of their games by itself,
// and goes back to the party after the reveal.

import { enter } from "../game/rooms.js";
import { savedPlayer, savePlayer } from "../players/roster.js";
import { client } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { play } from "../ui/sounds.js";
import { goTo, goToGame, revisit, visit } from "../visit.js";
import { isHouseBot } from "./standings.js";

/** @import { Party } from "../../library/party.js" */
/** @import { Room } from "../../library/room.js" */
/** @import { PartyView, View } from "../../library/types.js" */
/** @import { Scene, State } from "../state.js" */

/** How long a verdict stays on show after its last change. */
const VERDICT_MS = 6000;
/** The same, when the next game is waiting. */
const HURRIED_VERDICT_MS = 3000;
const VIBRATION_MS = 200;

/** It outlasts a visit, so that a child who wanders off is called back. @type {Party | undefined} */
let joined;
/** The code of the game, or the key of the results, that the player was last alerted to. */
let announced = "";
/** A practice game that the page made. The next wait resumes it. @type {string | undefined} */
let practiceCode;
/** @type {Promise<Room> | undefined} */
let creatingPractice;
/** The last visit in which the player entered a room. @type {AbortController | undefined} */
let seatedVisit;
/** The verdict on show. @type {{visit?: AbortController, scene?: Scene, since: number}} */
let verdict = { since: 0 };

/** Follow a party for one visit, or for as long as this page plays in it. @param {string} code @param {AbortSignal} signal */
export async function openParty(code, signal) {
  if (joined?.code === code) return joined;
  const party = await client.followParty(code);
  signal.addEventListener("abort", () => party === joined || party.unfollow());
  return party;
}

/** @param {Party} party */
export function hasJoined(party) {
  return party === joined;
}

/** Whether the player joined this party in this browser, and has not left it. @param {string} code */
export function joinedBefore(code) {
  return savedPlayer(client.token).joinedParty === code;
}

/** Play in a party, or come back to it. @param {string} code */
export async function join(code) {
  const party = await client.joinParty(code);
  savePlayer(client.token, { blank: false, inParty: true, joinedParty: party.code });
  if (party !== joined) {
    joined?.unfollow();
    joined = party;
    party.addEventListener("game", () => steerPlayer(state));
    party.addEventListener("change", () => steerPlayer(state));
    party.addEventListener("gone", () => {
      if (joined === party) joined = undefined;
    });
  }
  steerPlayer(state);
}

export async function leave() {
  const party = joined;
  joined = undefined;
  savePlayer(client.token, { joinedParty: undefined });
  const left = party?.leave();
  goTo("", "replaceState");
  await left;
}

/** A game against a house bot that is not in the party, which scores nothing. @param {View} view @param {PartyView} party */
export function isPractice(view, { standings }) {
  const { id } = view.players[1 - view.seat];
  return isAgainstHouse(view) && !standings.some((each) => each.id === id);
}

/** @param {View} view */
function isAgainstHouse({ players, seat }) {
  return isHouseBot(players[1 - seat]);
}

/** @param {string} [code] */
function isUnfinished(code) {
  return Boolean(code && client.unfinished.includes(code));
}

/** Enter the practice game that the party has dealt, or else one that the page makes. */
export async function playPractice() {
  const { signal } = visit;
  if (seatedVisit === visit) return;
  const dealt = joined?.room && isPractice(joined.room.view, joined.view) ? joined.room : undefined;
  let code = [dealt?.code, practiceCode].find(isUnfinished);
  if (!code) {
    creatingPractice ??= client
      .create({ bot: "easy", starter: "host" })
      .finally(() => (creatingPractice = undefined));
    code = practiceCode = (await creatingPractice).code;
  }
  if (!signal.aborted) sitAt(code);
}

/** @param {string} code */
function sitAt(code) {
  if (seatedVisit === visit) return;
  seatedVisit = visit;
  enter(client.join(code));
  if (state.dialog === "menu") update({ dialog: "" });
}

/** Take the player to wherever they should be now. @param {State} state */
export function steerPlayer(state) {
  if (!joined) return;
  const { page, party, view } = state;
  const { code, room } = joined;
  // The client doesn't hear the end of a game that the player has walked out of.
  const live = room && joined.standing?.state === "playing" && isUnfinished(room.code);
  const counted = live && !isPractice(room.view, joined.view);
  const next = counted ? room.code : undefined;
  const news = next ?? joined.view.results_key;
  const here = page === "party" && party?.party === code;
  if (news && news !== announced) {
    announced = news;
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(VIBRATION_MS);
    // A house bot can wait, and a child may not be able to read the question.
    if (!here) (view && isAgainstHouse(view) ? goTo : goToGame)(`party=${code}`);
    else if (next && !view) play("line");
  }
  if (!here) return;
  if (!view) return next && sitAt(next);
  if (view.phase === "over") leaveFinishedGame(view, state, Boolean(next));
  else if (news && isPractice(view, party)) revisit();
}

/** @param {View} view Of a finished game. @param {State} state @param {boolean} hurried */
function leaveFinishedGame(view, { scene, dialog }, hurried) {
  const { reason, by } = view.result ?? {};
  if (reason === "aborted" && by !== undefined) {
    // Its room says that nobody wins, but the party gives the points to the player who came.
    const won = by !== view.seat && joined && !isPractice(view, joined.view);
    revisit();
    if (won) showNotice("party.walkover");
    return;
  }
  if (scene?.beat !== "verdict") return;
  const now = performance.now();
  // Turning the board or opening a dialog earns more time, unless an opponent is waiting.
  const busy = (scene !== verdict.scene || dialog) && !hurried;
  if (verdict.visit !== visit || busy) verdict = { visit, scene, since: now };
  if (now - verdict.since >= (hurried ? HURRIED_VERDICT_MS : VERDICT_MS)) revisit();
}
