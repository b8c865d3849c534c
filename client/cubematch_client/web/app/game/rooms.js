// Entering and leaving a room, and how its views reach the state. Nothing here draws.

import { readCode } from "../codes.js";
import { retryLoad } from "../loading.js";
import { partnerIn, savePlayer } from "../players/roster.js";
import { client, countdownTo } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { sleep } from "../time.js";
import { goTo, showProblem, startVisit, visit } from "../visit.js";
import { gamesWith, isTimed } from "./games.js";
import { lastVerdict } from "./rounds.js";
import { firstScene, playReveal, roundTimes } from "./scenes.js";
import { trackSeals } from "./seals.js";

/** @import { Room } from "../../library/room.js" */
/** @import { Finding } from "../../library/seals.js" */
/** @import { View } from "../state.js" */

/** House bots answer at once, which is too quick to follow. */
const BOT_PAUSE_MS = 1100;
const NEW_TURN = { face: undefined, pushing: undefined, calling: false, notice: undefined };

/** The room on show, or the one whose replay is. @type {Room | undefined} */
export let currentRoom;

/** The code for two on this device. Nothing, if the player goes elsewhere first. */
export async function loadOneDevice() {
  const { signal } = visit;
  const module = await retryLoad(
    () => import("../screens/cover.js"),
    () => !signal.aborted,
  );
  return signal.aborted ? undefined : module;
}

/** Go back to a room in which the player has a seat. @param {string} code */
export async function resume(code) {
  if (!partnerIn(code, client.token)) return enter(client.join(code));
  const sharing = await loadOneDevice();
  return sharing && enter(sharing.joinShared(code));
}

/** @param {Promise<Room>} entry @param {"pushState" | "replaceState"} [record] */
export async function enter(entry, record = "replaceState") {
  const { signal } = visit;
  const asked = location.hash;
  try {
    const entered = await entry;
    const address = entered.view.watching || state.party ? asked : `#${entered.code}`;
    if (signal.aborted) {
      // A later visit to the same room shares it.
      const shared = [entered.code, entered.view.party].includes(readCode(location.hash).key);
      if (!shared && location.hash !== address) await entered.leave();
      return;
    }
    if (currentRoom !== entered) hold(entered);
    signal.addEventListener("abort", leaveUnlessNear);
    if (!entered.view.watching) savePlayer(client.token, { blank: false });
    history[record](null, "", address);
    await follow(entered, signal);
  } catch (error) {
    if (!signal.aborted) showProblem(error);
  }
}

/** Make it the current room, which is heard even while its replay is on show. @param {Room} room */
function hold(room) {
  currentRoom?.leave();
  currentRoom = room;
  let { next_room } = room.view;
  room.addEventListener("change", () => {
    const begun = !next_room && room.view.next_room;
    next_room = room.view.next_room;
    if (room !== currentRoom || room.view.watching) return;
    if (begun) enterNext(begun);
    else if (state.replayKey) update({ finished: room.view });
  });
}

/** Go on to the rematch. @param {string} code */
export function enterNext(code) {
  history.replaceState(null, "", `#${code}`);
  startVisit({ entering: true });
  return resume(code);
}

/** Looking at a game's replay is not leaving its room, so an offer of a rematch stands. */
function leaveUnlessNear() {
  const room = currentRoom;
  if (!room) return;
  const { replay_key, watching, rematch, seat, next_room } = room.view;
  const { key } = readCode(location.hash);
  if (replay_key && !watching && (key === replay_key || key === room.code)) {
    visit.signal.addEventListener("abort", leaveUnlessNear);
    return;
  }
  currentRoom = undefined;
  // Leaving would end the offer too, but only a reply shows that this server can.
  if (!watching && !next_room && rematch?.includes(seat)) {
    room.decline("rematch").then(
      () => showNotice(room.view.next_room ? "rematch.begun" : "rematch.left"),
      ({ code }) => code === "closed" || showNotice("rematch.stands"),
    );
  }
  room.leave();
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
      if (!signal.aborted) await show(room.code, view, finding);
    });
    return shown;
  };
  /** @param {Event} event */
  const onGone = (event) => {
    const error = /** @type {CustomEvent} */ (event).detail;
    if (room.view.watching && error?.code === "no_such_room") startVisit({ problem: "unshared" });
    else showProblem(error);
  };
  room.addEventListener("change", onChange, { signal });
  room.addEventListener("gone", onGone, { signal });
  return onChange();
}

/** @param {string} code @param {View} view @param {Finding} finding */
async function show(code, view, { holds, inTime }) {
  const before = state.view;
  if (view.next_key) return goTo(`watch=${view.next_key}`, "replaceState");
  if (view.party && !state.party && !view.result) {
    return goTo(`party=${view.party}`, "replaceState");
  }
  const sameTurn = view.ply === before?.ply && view.phase === before.phase;
  const justEnded = Boolean(view.result && before?.board && !before.result);
  const timed = state.timed || isTimed(view);
  const pauseMs = (view.deadline ?? 0) - client.now();
  const round = justEnded && view.phase === "between" ? roundTimes(pauseMs, timed) : undefined;
  update({
    ...(sameTurn || !before ? {} : NEW_TURN),
    ...countdownTo(round ? client.now() + Math.max(pauseMs, round.wholeMs) : view.deadline),
    code,
    view,
    timed,
    games: gamesWith(code, view),
    verdict: lastVerdict(view, before, state.verdict),
    scene: view.result && ((sameTurn && state.scene) || firstScene(view, justEnded)),
    entering: false,
    invitation: undefined,
    sealHolds: holds && !inTime ? undefined : holds,
  });
  if (justEnded) playReveal(view, round?.playMs);
  // The next deal waits until the verdict has been read, however late this view came.
  if (round) await sleep(round.wholeMs);
}

/** Never while the player's own time, or the pause after a round, runs. @param {View | undefined} before @param {View} after */
function botSeemsToThink(before, after) {
  if (before?.turn === undefined || before.turn === before.seat) return false;
  if (after.deadline && after.phase !== "calling") return false;
  const moved = after.ply !== before.ply || after.phase !== before.phase;
  return moved && before.players[before.turn].bot !== undefined;
}
