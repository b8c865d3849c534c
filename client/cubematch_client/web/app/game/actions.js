// What a player can do in a room, and how they start one. Nothing here draws.

import { legalMoves, Refused } from "../../cubematch.js";
import { needsIntroducing } from "../players/identity.js";
import { client } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { attempt, goTo, startVisit, visit } from "../visit.js";
import { isUntouched } from "./games.js";
import { currentRoom, enter, enterNext, loadOneDevice } from "./rooms.js";

/** @import { Room } from "../../library/room.js" */
/** @import { Level, RoomOptions, View } from "../../library/types.js" */

/** @param {RoomOptions} options */
export function create(options) {
  // Or the back button would put the player in the queue again.
  const record = state.page === "quick" ? "replaceState" : "pushState";
  startVisit({ entering: true });
  return enter(client.create({ mode: state.choices.mode, ...options }), record);
}

/** The rules that the player has chosen for a game with a friend. */
export function chosenTerms() {
  const { mode, starter, timer } = state.choices;
  const turn_days = timer.endsWith("d") ? Number(timer.slice(0, -1)) : undefined;
  return { mode, starter, turn_seconds: Number(timer) || undefined, turn_days };
}

export function inviteFriend() {
  create(chosenTerms());
  if (needsIntroducing()) update({ dialog: "introducing" });
}

export async function playTogether() {
  startVisit({ entering: true });
  (await loadOneDevice())?.startShared();
}

/** The player starts, so that the second tap is already a push. @param {Level} [bot] */
export function playBot(bot) {
  const untouched = state.games?.filter((game) => isUntouched(game, game.opponent?.bot)) ?? [];
  create({ bot, starter: "host" });
  // A refusal means that the game has gone already.
  for (const { room } of untouched) callOff(room).catch(() => {});
}

/** End a game with a house bot, unless it has been touched after all. @param {string} code */
async function callOff(code) {
  const room = await client.join(code);
  const { players, seat } = room.view;
  if (room === currentRoom) return;
  if (isUntouched(room.view, players[1 - seat].bot)) await room.resign();
  await room.leave();
}

/** @param {number} face */
export function pickFace(face) {
  if (!state.pushing) update({ face, notice: undefined });
}

/** @param {string} hole */
export async function pickHole(hole) {
  const { view, face, pushing } = state;
  if (!currentRoom || !view || pushing) return;
  const push = legalMoves(view).find((each) => each.hole === hole && each.face === face);
  if (!push) return showNotice(whyNot(view, hole, face));
  update({ pushing: push, notice: undefined });
  await attempt(currentRoom.push(push));
}

export function callMatch() {
  if (state.calling) return;
  update({ calling: true });
  attempt(currentRoom?.match());
}

export function resign() {
  attempt(currentRoom?.resign());
}

/** End the game of an opponent who is away. */
export function claim() {
  attempt(currentRoom?.claim());
}

export function stopSharing() {
  update({ dialog: undefined });
  attempt(currentRoom?.unshare().then(() => showNotice("watch.stopped")));
}

export async function cancelRoom() {
  const { signal } = visit;
  const resigned = attempt(currentRoom?.resign());
  update({ entering: true });
  await resigned;
  if (!signal.aborted) goTo("");
}

export function offerRematch() {
  const next = currentRoom?.view.next_room;
  if (next) enterNext(next);
  else if (currentRoom) attempt(awaitRematch(currentRoom));
}

/** The room's view tells how the offer ends, and leads to the next room. @param {Room} room */
async function awaitRematch(room) {
  let offered = false;
  const noteOffer = () => (offered ||= Boolean(room.view.rematch?.includes(room.view.seat)));
  room.addEventListener("change", noteOffer);
  try {
    const next = await room.rematch({ lapses: true });
    if (location.hash !== `#${next.code}`) await next.leave();
  } catch (error) {
    if (!(error instanceof Refused) || error.code !== "offer_ended") throw error;
    // After a block or a ban the server makes no offer, and gives no reason.
    if (!offered) showNotice("errors.room_declined");
  } finally {
    room.removeEventListener("change", noteOffer);
  }
}

/** Withdraw the player's offer, or refuse the opponent's. */
export function declineRematch() {
  attempt(currentRoom?.decline("rematch"));
}

/** Words for a tap that the view does not offer. @param {View} view @param {string} hole @param {number} [face] */
function whyNot(view, hole, face) {
  if (view.turn !== view.seat) return "errors.not_your_turn";
  if (view.phase === "opening") return "errors.opening_hole";
  if (!view.hand) return "errors.wrong_phase";
  if (hole === view.last) return "errors.closed_hole";
  return face === undefined ? "game.face_first" : "errors.empty_hole";
}
