// The words and rows that a party's screens share.

import { state } from "../state.js";
import { avatarOf } from "../ui/art.js";
import { dotted, playerName, say } from "../words.js";

/** @import { PartyGameResult, PartyView, Standing } from "../../library/types.js" */
/** @import { Row } from "../ui/rows.js" */

/** A clock turns red for these. */
export const LAST_SECONDS = 30;
export const WIN = 2;
export const DRAW = 1;

/** @param {number} seconds */
export function clockName(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** How far a party has got, or what it will be. @param {PartyView} party */
export function stageName({ format, round, rounds = 0, minutes }) {
  if (format === "arena") return dotted(say("party.arena"), say("party.minutes", { minutes }));
  if (round === undefined) return say("party.round_count", { count: rounds });
  return say("party.round", { round: round + 1, rounds });
}

/** What a game gave to one seat. @param {PartyGameResult} result @param {number} seat */
export function pointsOf({ winner, reason }, seat) {
  if (winner !== undefined) return winner === seat ? WIN : 0;
  return reason === "aborted" ? 0 : DRAW;
}

/** Someone outside the party gets no ids. @param {Standing} standing @param {number} index */
export function keyOf({ id }, index) {
  return id ?? String(index);
}

/** @param {Standing} standing */
function tallyName({ played, lines }) {
  return dotted(say("leaders.games", { count: played }), say("party.lines", { count: lines }));
}

/** @param {Standing} standing @param {number} index @returns {Row} */
export function standingRow(standing, index) {
  const { id, place, points } = standing;
  return {
    key: keyOf(standing, index),
    picture: avatarOf(standing),
    title: `${place}. ${playerName(standing)}`,
    detail: tallyName(standing),
    figure: String(points),
    own: Boolean(id) && id === state.player?.id,
  };
}
