// How far a party has got: its clock and its rounds.

import { children } from "../ui/dom.js";
import { dotted, say } from "../words.js";

/** @import { PartyView } from "../../library/types.js" */

/** The clock turns red when this many seconds are left. */
export const LAST_SECONDS = 30;

/** Such as "4:05". @param {number} seconds */
export function clockName(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Such as "Round 2 of 3", or before the start, "3 rounds". @param {PartyView} party */
export function stageName({ format, round, rounds = 0, minutes }) {
  if (format === "arena") return dotted(say("party.arena"), say("party.minutes", { minutes }));
  if (round === undefined) return say("party.round_count", { count: rounds });
  return say("party.round", { round: round + 1, rounds });
}

/** A pip for each round, filled once it has been dealt. @param {HTMLElement} holder @param {PartyView} party */
export function drawPips(holder, { round = -1, rounds = 0 }) {
  children(holder, "i", rounds).forEach((pip, index) => {
    pip.className = index <= round ? "dealt" : "";
  });
}
