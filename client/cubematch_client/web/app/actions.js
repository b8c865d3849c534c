// What a player can do in a room, and how its views reach the state. Nothing here draws.

import { legalMoves } from "../cubematch.js";
import { remember } from "./memory.js";
import { direct, firstScene, sleep } from "./scenes.js";
import { trackSeals } from "./seals.js";
import { attempt, client, fail, goOut, goTo, NEW_TURN, until, visit } from "./session.js";
import { notify, state, update } from "./state.js";

/** @import { Room } from "../library/room.js" */
/** @import { Finding } from "../library/seals.js" */
/** @import { RoomOptions, View } from "../library/types.js" */

/** House bots answer at once, which is too quick to follow. */
const BOT_PAUSE_MS = 1100;
/** A game is rated a moment after it ends. */
const RATING_PAUSES_MS = [0, 500, 2000, 5000];

/** @type {Room | undefined} */
let room;

/** @param {RoomOptions} options */
export async function create(options) {
  // Or the back button would put the player in the queue again.
  const record = state.page === "quick" ? "replaceState" : "pushState";
  goOut({ entering: true });
  const made = client.create({ mode: state.choices.mode, ...options }).then((room) => {
    if (options.listed) remember("listed", room.code);
    return room;
  });
  await enter(made, record);
}

/** The player starts, so that the second tap is already a push. @param {string} [bot] */
export function playBot(bot) {
  create({ bot, starter: "host" });
}

/** @param {number} face */
export function pickFace(face) {
  if (!state.pushing) update({ face, notice: undefined });
}

/** @param {string} hole */
export async function pickHole(hole) {
  const { view, face, pushing } = state;
  if (!room || !view || pushing) return;
  const push = legalMoves(view).find((each) => each.hole === hole && each.face === face);
  if (!push) return notify(whyNot(view, hole, face));
  update({ pushing: push, notice: undefined });
  await attempt(room.push(push));
}

export function callMatch() {
  if (state.calling) return;
  update({ calling: true });
  attempt(room?.match());
}

export function resign() {
  update({ dialog: undefined });
  attempt(room?.resign());
}

export async function cancelRoom() {
  const { signal } = visit;
  const resigned = attempt(room?.resign());
  update({ entering: true });
  await resigned;
  if (!signal.aborted) goTo("");
}

export function rematch() {
  if (state.view?.next_room) goTo(state.view.next_room, "replaceState");
  else attempt(room?.rematch());
}

/** @param {Promise<Room>} entry @param {"pushState" | "replaceState"} [record] */
export async function enter(entry, record = "replaceState") {
  const { signal } = visit;
  const asked = location.hash;
  try {
    const entered = await entry;
    const address = entered.view.watching ? asked : `#${entered.code}`;
    if (signal.aborted) {
      // A later visit to the same room shares it.
      if (location.hash.toUpperCase() !== address.toUpperCase()) await entered.leave();
      return;
    }
    room = entered;
    signal.addEventListener("abort", () => entered.leave());
    // Two tabs opened together are two guests, and a reload must bring back the seated one.
    remember("token", client.token);
    history[record](null, "", address);
    await follow(room, signal);
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}

/** Show a room's views in order, each in its own time. @param {Room} room @param {AbortSignal} signal */
function follow(room, signal) {
  const seals = trackSeals(room.code);
  let shown = Promise.resolve();
  const onChange = () => {
    const { view } = room;
    const finding = seals.see(view);
    shown = shown.then(async () => {
      if (botSeemsToThink(state.view, view)) await sleep(BOT_PAUSE_MS);
      if (!signal.aborted) show(room.code, view, finding);
    });
    return shown;
  };
  /** @param {Event} event */
  const onGone = (event) => fail(/** @type {CustomEvent} */ (event).detail);
  room.addEventListener("change", onChange, { signal });
  room.addEventListener("gone", onGone, { signal });
  return onChange();
}

/** @param {string} code @param {View} view @param {Finding} finding */
function show(code, view, { holds, inTime }) {
  const before = state.view;
  if (before && !before.next_room && view.next_room && !view.watching) {
    return goTo(view.next_room, "replaceState");
  }
  const sameTurn = view.ply === before?.ply && view.phase === before.phase;
  const justEnded = Boolean(view.result && before?.board && !before.result);
  update({
    ...(sameTurn ? {} : NEW_TURN),
    ...until(view.deadline),
    code,
    view,
    scene: view.result && ((sameTurn && state.scene) || firstScene(view, justEnded)),
    entering: false,
    sealHolds: holds && !inTime ? undefined : holds,
  });
  if (justEnded) direct(view, (view.deadline ?? Infinity) - client.now());
  if (before && !sameTurn && view.replay_key && !view.watching) attempt(learnRating(view));
}

/** @param {View} view */
async function learnRating({ players, seat }) {
  const { signal } = visit;
  const before = players[seat].rating;
  if (before === undefined) return;
  for (const pause of RATING_PAUSES_MS) {
    await sleep(pause);
    const { rating } = await client.profile();
    if (signal.aborted) return;
    if (rating && rating !== before) return update({ rating });
  }
  update({ rating: before });
}

/** Never while the player's own time, or the pause after a round, runs. @param {View | undefined} before @param {View} after */
function botSeemsToThink(before, after) {
  if (before?.turn === undefined || before.turn === before.seat) return false;
  if (after.deadline && after.phase !== "calling") return false;
  const moved = after.ply !== before.ply || after.phase !== before.phase;
  return moved && before.players[before.turn].bot !== undefined;
}

/** Words for a tap that the view does not offer. @param {View} view @param {string} hole @param {number} [face] */
function whyNot(view, hole, face) {
  if (view.turn !== view.seat) return "errors.not_your_turn";
  if (view.phase === "opening") return "errors.opening_hole";
  if (!view.hand) return "errors.wrong_phase";
  if (hole === view.last) return "errors.closed_hole";
  return face === undefined ? "game.face_first" : "errors.empty_hole";
}
