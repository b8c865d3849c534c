// A party's players and their points, as every screen of the party shows them.

import { state } from "../state.js";
import { avatarOf, drawPicture } from "../ui/art.js";
import { part, setText } from "../ui/dom.js";
import { dotted, playerName, say } from "../words.js";

/** @import { PartyGameResult, PartyView, Standing } from "../../library/types.js" */
/** @import { Row } from "../ui/rows.js" */

export const WIN_POINTS = 2;
export const DRAW_POINTS = 1;

/** The party points that a game gave to one seat. @param {PartyGameResult} result @param {number} seat */
export function pointsOf({ winner, reason }, seat) {
  if (winner !== undefined) return winner === seat ? WIN_POINTS : 0;
  return reason === "aborted" ? 0 : DRAW_POINTS;
}

/** @param {Standing} standing */
function isOwn({ id }) {
  return Boolean(id) && id === state.player?.id;
}

/** The standing of this page's player, if they play. @param {Pick<PartyView, "standings">} [party] */
export function ownStanding(party) {
  return party?.standings.find(isOwn);
}

/** @param {{bot?: string}} [player] */
export function isHouseBot({ bot } = {}) {
  return bot !== undefined && bot !== "remote";
}

/** A key for a list. People outside the party get no ids. @param {Standing} standing @param {number} index */
export function keyOf({ id }, index) {
  return id ?? String(index);
}

/** A player's picture and name. @param {HTMLElement} holder @param {Standing} standing */
export function drawBadge(holder, standing) {
  holder.classList.add("badge");
  holder.classList.toggle("away", standing.state === "away");
  drawPicture(holder, avatarOf(standing));
  setText(part(holder, "name"), playerName(standing));
}

/** @param {Standing} standing @param {number} index @returns {Row} */
export function standingRow(standing, index) {
  const { place, points, played, lines } = standing;
  return {
    key: keyOf(standing, index),
    picture: avatarOf(standing),
    title: `${place}. ${playerName(standing)}`,
    detail: dotted(say("leaders.games", { count: played }), say("party.lines", { count: lines })),
    figure: String(points),
    own: isOwn(standing),
  };
}
