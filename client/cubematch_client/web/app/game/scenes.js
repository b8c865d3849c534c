// The reveal as a little play: the line, the cards one at a time, perhaps a steal, and the verdict.

import { choose, state, update } from "../state.js";
import { sleep } from "../time.js";
import { prefersReducedMotion } from "./motion.js";

/** @import { Result, View } from "../../library/types.js" */
/** @import { Scene } from "../state.js" */

const LINE_MS = 1500;
const CARD_MS = 900;
/** The last two cards are the ones that can steal. */
const SUSPENSE_MS = 1200;
const STEAL_MS = 2400;
const VERDICT_MS = 3000;
/** Between rounds: how long the play may take, and then its verdict stays, with no timer to hurry. */
const ROUND_PLAY_MS = 4000;
const READING_MS = 4000;
/** The next turn's timer won't wait, so the play gets only what is left of the server's pause. */
const HURRIED_READING_MS = 2500;

/**
 * Where a reveal starts: at its end, unless there is a call to act out.
 * @param {View} view
 * @param {boolean} live The game ended before the player's eyes.
 * @returns {Scene}
 */
export function firstScene({ result, seat }, live) {
  const called = result?.caller !== undefined;
  if (called && live && !prefersReducedMotion()) return { beat: "line", cards: 0, turned: false };
  return { beat: "verdict", cards: 4, turned: called && result?.caller !== seat };
}

/**
 * How long a round's reveal is acted out, and how long it is on show in all.
 * @param {number} pauseMs What is left of the server's pause.
 * @param {boolean} [timed]
 */
export function roundTimes(pauseMs, timed) {
  const hurried = Math.min(ROUND_PLAY_MS, Math.max(0, pauseMs - HURRIED_READING_MS));
  const playMs = prefersReducedMotion() ? 0 : timed ? hurried : ROUND_PLAY_MS;
  return { playMs, wholeMs: playMs + (timed ? HURRIED_READING_MS : READING_MS) };
}

/**
 * Act out a reveal from its first scene, until anything else changes the scene.
 * @param {View} view
 * @param {number} [playMs] The play is hurried to fit.
 */
export async function playReveal({ result, seat }, playMs = Infinity) {
  if (result?.caller !== undefined) choose({ beginner: false });
  let { scene } = state;
  if (scene?.beat !== "line") return;
  const mine = result?.caller === seat;
  /** @type {[number, Partial<Scene>][]} */
  const script = [
    [mine ? 0 : CARD_MS, { turned: !mine }],
    [LINE_MS, { beat: "cards", cards: 1 }],
    [CARD_MS, { cards: 2 }],
    [SUSPENSE_MS, { cards: 3 }],
    [SUSPENSE_MS, { cards: 4 }],
  ];
  const stolen = result?.reason === "steal";
  if (stolen) script.push([SUSPENSE_MS, { beat: "steal" }]);
  script.push([stolen ? STEAL_MS : SUSPENSE_MS, { beat: "verdict" }]);
  const pace = Math.min(1, playMs / script.reduce((sum, [wait]) => sum + wait, 0));
  if (pace === 1) script.push([VERDICT_MS, { turned: true }]);
  for (const [wait, change] of script) {
    await sleep(wait * pace);
    if (state.scene !== scene) return;
    scene = { ...scene, ...change };
    update({ scene });
  }
}

export function skipToVerdict() {
  if (state.view) update({ scene: firstScene(state.view, false) });
}

export function turnBoard() {
  if (state.scene) update({ scene: { ...state.scene, turned: !state.scene.turned } });
}

/** The cards in the order of turning: the caller's first, and one that steals last. @param {{result?: Pick<Result, "cards" | "caller" | "character">}} view */
export function turningOrder({ result }) {
  const { cards = [], caller = 0, character } = result ?? {};
  return [caller, 1 - caller].flatMap((seat) =>
    (cards[seat] ?? [])
      .map((card) => ({ seat, character: card, steals: seat !== caller && card === character }))
      .sort((a, b) => Number(a.steals) - Number(b.steals)),
  );
}
