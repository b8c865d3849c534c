// Who took a round of a game for points, and why it scored 1 or 2.

import { characterName, playerName, say } from "../words.js";

/** @import { Pair, Participant, View } from "../../library/types.js" */

/**
 * @typedef {object} Verdict
 * @property {number} [winner] Absent if the round had no line.
 * @property {number} points
 * @property {number} [character] Absent if the page missed the reveal.
 * @property {boolean} [stolen]
 */

/** @param {{caller?: number, character?: number, cards?: Pair[]}} reveal @returns {Verdict} */
export function verdictOf({ caller, character, cards = [] }) {
  if (caller === undefined || character === undefined) return { points: 0 };
  const holder = cards.findIndex((pair) => pair.includes(character));
  if (holder < 0) return { winner: caller, points: 1, character };
  return { winner: holder, points: 2, character, stolen: holder !== caller };
}

/**
 * The verdict that stays in the tray until the player next holds a cube.
 * @param {View} view
 * @param {View} [before]
 * @param {Verdict} [kept]
 */
export function lastVerdict({ phase, result, hand, score }, before, kept) {
  if (phase === "between" && result) return verdictOf(result);
  if (hand || !score) return undefined;
  const gains = score.map((points, seat) => points - (before?.score ?? score)[seat]);
  const points = gains[0] + gains[1];
  if (!points) return kept;
  // The link was down for the whole pause. The score tells of one round, but not of several.
  return points <= 2 && gains.includes(0) ? { winner: gains.indexOf(points), points } : undefined;
}

/**
 * @param {Verdict} verdict
 * @param {Participant[]} players
 * @param {number} [seat] The reader's, if they play.
 */
export function verdictWords({ winner, points, character, stolen }, players, seat) {
  if (winner === undefined) return [say("round.nobody"), say("round.why.no_line")];
  const outcome = winner === seat ? "won" : "lost";
  const blanks = {
    name: playerName(players[winner]),
    character: characterName(character),
    count: points,
  };
  const seen = points === 1 ? "line" : `${stolen ? "steal" : "card"}.${outcome}`;
  const why = character === undefined ? "unseen" : seen;
  return [say(`round.${outcome}`, blanks), say(`round.why.${why}`, blanks)];
}
