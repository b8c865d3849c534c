// What marks a change of state, once it is drawn: a sound, a movement, and words for a screen reader.

import { byId } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { characterName, isNeutral, playerName, say } from "../words.js";
import { pushAway, pushTowards, throwConfetti, whiskAway } from "./motion.js";
import { turningOrder } from "./scenes.js";

/** @import { Scene, State, View } from "../state.js" */

/** @param {State} state @param {State} before */
export function playEffects(state, before) {
  const { view, face, pushing, scene } = state;
  if (view && !before.view && state.page === "quick") play("line");
  if (!view || !before.view) return;
  if (view.rematch?.length && !before.view.rematch?.length) play("pick");
  if (scene) return scene === before.scene ? undefined : markScene(view, scene, before.scene);
  if (view.covered || before.view.covered) return;
  if (face !== undefined && face !== before.face) play("pick");
  if (pushing && !before.pushing) {
    play("push");
    pushAway(pushing.hole, view.board?.[pushing.hole]);
  }
  if (view.ply !== before.view.ply) markPush(view, before.view, before.pushing !== undefined);
  if (view.line && !before.view.line) play("line");
  if (view.board && (!before.view.board || before.scene)) play("yourTurn");
}

/** @param {View} view @param {View} before @param {boolean} foreseen This page has shown it already. */
function markPush(view, before, foreseen) {
  const { last: hole, board = {}, seat } = view;
  if (!hole || !before.board) return;
  // Turns alternate, and a page that slept may have missed some.
  const mine = (before.turn === seat) === ((view.ply - before.ply) % 2 === 1);
  const old = before.board[hole];
  const what = hole in board ? "push" : "opening";
  const name = playerName(view.players[mine ? seat : 1 - seat]);
  const blanks = { name, hole, character: characterName(board[hole]) };
  announce(say(`news.${mine && !view.watching ? "your" : "their"}_${what}`, blanks));
  if (!mine) {
    play("yourTurn");
    pushTowards(hole, old);
  } else if (!foreseen) pushAway(hole, old);
}

/** @param {View} view @param {Scene} scene @param {Scene} [before] */
function markScene(view, { beat, cards }, before) {
  const { winner, character = 0 } = view.result ?? {};
  if (beat === "cards" && cards !== before?.cards) {
    const card = turningOrder(view)[cards - 1];
    const key = card?.seat === view.seat && !isNeutral(view) ? "news.your_card" : "news.their_card";
    play("card");
    announce(
      say(key, {
        name: playerName(view.players[card?.seat]),
        character: characterName(card?.character),
      }),
    );
  }
  if (beat === before?.beat) return;
  if (beat === "line") play("line");
  if (beat === "steal") {
    play("steal");
    whiskAway(character);
  }
  if (beat === "verdict") {
    const won = view.shared ? winner !== undefined : winner === view.seat;
    play(won ? "won" : "lost");
    if (won && view.phase === "over") throwConfetti();
  }
}

/** The same words twice running are two pieces of news. @param {string} text */
export function announce(text) {
  byId("news").replaceChildren(text);
}
