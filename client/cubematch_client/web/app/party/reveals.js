// The spotlights: the big screen plays each game's reveal in step with its players' phones.
// What it shows depends only on the server's clock, so it never names a winner before they do.

import { prefersReducedMotion } from "../game/motion.js";
import { drawCards } from "../game/pieces.js";
import { turningOrder } from "../game/scenes.js";
import { drawPicture, drawTile } from "../ui/art.js";
import { children, keyedChildren, part, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { playerName, say } from "../words.js";
import { drawBadge, WIN_POINTS } from "./standings.js";

/** @import { PartyGame, PartyGameResult, PartyView, Standing } from "../../library/types.js" */

const FIRST_CARD_MS = 2400;
const CARD_MS = 1150;
const SUSPENSE_MS = FIRST_CARD_MS + 4 * CARD_MS;
const VERDICT_MS = 4000;
const MOST_SPOTLIGHTS = 2;
const LINE_LENGTH = 5;

/** The places last shown, by id, or by name where there are no ids. @type {Map<string, number>} */
let lastPlaces = new Map();

/** How long a result is kept back. @param {PartyGameResult} result */
function suspenseOf({ cards }) {
  return cards && !prefersReducedMotion() ? SUSPENSE_MS : 0;
}

/** Whether a game's winner may be shown. @param {PartyGame} game @param {number} now */
export function isRevealed({ result }, now) {
  return result !== undefined && now - result.ended >= suspenseOf(result);
}

/** Whether a game's reveal or its verdict is on show. @param {PartyGame} game @param {number} now */
export function isInSpotlight({ result }, now) {
  return result?.winner !== undefined && now < result.ended + suspenseOf(result) + VERDICT_MS;
}

/** The standings, less the points of the games that are still in suspense. @param {PartyView} party @param {number} now */
export function revealedStandings({ standings, games }, now) {
  const pending = games.filter(
    (game) => game.result?.winner !== undefined && !isRevealed(game, now),
  );
  const winners = pending.map(({ players, result }) => players[result?.winner ?? 0]);
  const shown = winners.length ? withoutWins(standings, winners) : standings;
  lastPlaces = new Map(shown.map(({ id, name, place }) => [id ?? name, place]));
  return shown;
}

/** The server's tie-breaks would give the winners away, so ties keep their last order. @param {Standing[]} standings @param {number[]} winners */
function withoutWins(standings, winners) {
  /** @param {Standing} standing */
  const lastPlace = ({ id, name }) => lastPlaces.get(id ?? name) ?? standings.length;
  /** @param {Standing} a @param {Standing} b */
  const order = (a, b) => b.points - a.points || lastPlace(a) - lastPlace(b);
  return standings
    .map((each, index) => ({
      ...each,
      points: each.points - (winners.includes(index) ? WIN_POINTS : 0),
    }))
    .sort((a, b) => order(a, b) || a.name.localeCompare(b.name))
    .map((each, _, all) => ({ ...each, place: all.findIndex((one) => !order(one, each)) + 1 }));
}

/** The earliest games go first, so that no reveal is cut short. @param {HTMLElement} holder @param {PartyView} party @param {number} now */
export function drawSpotlights(holder, { games, standings }, now) {
  const featured = games
    .filter((game) => isInSpotlight(game, now))
    .sort((a, b) => Number(a.result?.ended) - Number(b.result?.ended))
    .slice(0, MOST_SPOTLIGHTS);
  const keys = featured.map(({ number }) => String(number));
  keyedChildren(holder, "div", keys).forEach((spotlight, index) => {
    const { players, result } = featured[index];
    const pair = players.map((player) => standings[player]);
    if (result) drawSpotlight(spotlight, pair, result, now - result.ended);
  });
}

/** @param {HTMLElement} spotlight @param {Standing[]} pair @param {PartyGameResult} result @param {number} age */
function drawSpotlight(spotlight, pair, result, age) {
  const { reason, winner = 0, caller = winner, character } = result;
  const revealed = age >= suspenseOf(result);
  const beat = !revealed ? "line" : reason === "steal" ? "steal" : "won";
  if (beat !== spotlight.dataset.beat) play(beat);
  spotlight.dataset.beat = beat;
  const headline = part(spotlight, "headline");
  const name = playerName(pair[revealed ? winner : caller]);
  drawPicture(headline, { line: "star", steal: "raccoon", won: "cup" }[beat]);
  setText(part(headline, "words"), say(`party.reveal.${beat}`, { name }));
  for (const tile of children(part(spotlight, "line"), "span", result.cards ? LINE_LENGTH : 0)) {
    drawTile(tile, character);
  }
  const cards = turningOrder({ result }).map((card, place) => ({
    ...card,
    turned: revealed || age >= FIRST_CARD_MS + place * CARD_MS,
    raised: false,
    stealing: card.steals && revealed,
  }));
  children(part(spotlight, "rivals"), "span", pair.length).forEach((side, seat) => {
    const held = cards.filter((card) => card.seat === seat);
    drawBadge(part(side, "player"), pair[seat]);
    drawCards(part(side, "cards"), held);
    side.classList.toggle("won", revealed && seat === winner);
  });
}
