// Each game's ending, acted out on the big screen in step with its players' own reveal.
// All of it follows from the time, so the screen gives no winner away before their phones do.

import { prefersReducedMotion } from "../game/motion.js";
import { drawCards } from "../game/pieces.js";
import { turningOrder } from "../game/scenes.js";
import { drawPicture, drawTile } from "../ui/art.js";
import { children, keyedChildren, part, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { playerName, say } from "../words.js";
import { drawBadge } from "./pieces.js";
import { WIN } from "./wording.js";

/** @import { PartyGame, PartyGameResult, PartyView, Standing } from "../../library/types.js" */

const FIRST_CARD_MS = 2400;
const CARD_MS = 1150;
const TOLD_MS = FIRST_CARD_MS + 4 * CARD_MS;
const VERDICT_MS = 4000;
const MOST_SPOTLIGHTS = 2;
const LINE = 5;

/** The places last shown, by id, or by name where there are no ids. @type {Map<string, number>} */
let lastPlaces = new Map();

/** How long a result is kept back. @param {PartyGameResult} result */
function suspenseOf({ cards }) {
  return cards && !prefersReducedMotion() ? TOLD_MS : 0;
}

/** Whether its winner may be shown. @param {PartyGame} game @param {number} now */
export function isTold({ result }, now) {
  return result !== undefined && now - result.ended >= suspenseOf(result);
}

/** Whether it is being acted out, or its verdict is still news. @param {PartyGame} game @param {number} now */
export function isLit({ result }, now) {
  return result?.winner !== undefined && now < result.ended + suspenseOf(result) + VERDICT_MS;
}

/** The standings, less the points of the games that are still in suspense. @param {PartyView} party @param {number} now */
export function toldStandings({ standings, games }, now) {
  const untold = games.filter((game) => game.result?.winner !== undefined && !isTold(game, now));
  const winners = untold.map(({ players, result }) => players[result?.winner ?? 0]);
  const told = winners.length ? withoutWins(standings, winners) : standings;
  lastPlaces = new Map(told.map(({ id, name, place }) => [id ?? name, place]));
  return told;
}

/** The server's tie-breaks know the winners, so ties stay as they last were. @param {Standing[]} standings @param {number[]} winners */
function withoutWins(standings, winners) {
  /** @param {Standing} standing */
  const lastPlace = ({ id, name }) => lastPlaces.get(id ?? name) ?? standings.length;
  /** @param {Standing} a @param {Standing} b */
  const order = (a, b) => b.points - a.points || lastPlace(a) - lastPlace(b);
  return standings
    .map((each, index) => ({ ...each, points: each.points - (winners.includes(index) ? WIN : 0) }))
    .sort((a, b) => order(a, b) || a.name.localeCompare(b.name))
    .map((each, _, all) => ({ ...each, place: all.findIndex((one) => !order(one, each)) + 1 }));
}

/** The earliest go first, so that none is cut off before its verdict. @param {HTMLElement} holder @param {PartyView} party @param {number} now */
export function drawSpotlights(holder, { games, standings }, now) {
  const lit = games
    .filter((game) => isLit(game, now))
    .sort((a, b) => Number(a.result?.ended) - Number(b.result?.ended))
    .slice(0, MOST_SPOTLIGHTS);
  const keys = lit.map(({ number }) => String(number));
  keyedChildren(holder, "div", keys).forEach((spotlight, index) => {
    const { players, result } = lit[index];
    const pair = players.map((player) => standings[player]);
    if (result) drawSpotlight(spotlight, pair, result, now - result.ended);
  });
}

/** @param {HTMLElement} spotlight @param {Standing[]} pair @param {PartyGameResult} result @param {number} age */
function drawSpotlight(spotlight, pair, result, age) {
  const { reason, winner = 0, caller = winner, character } = result;
  const told = age >= suspenseOf(result);
  const beat = !told ? "line" : reason === "steal" ? "steal" : "won";
  if (beat !== spotlight.dataset.beat) play(beat);
  spotlight.dataset.beat = beat;
  const headline = part(spotlight, "headline");
  const name = playerName(pair[told ? winner : caller]);
  drawPicture(headline, { line: "star", steal: "raccoon", won: "cup" }[beat]);
  setText(part(headline, "words"), say(`party.reveal.${beat}`, { name }));
  for (const tile of children(part(spotlight, "line"), "span", result.cards ? LINE : 0)) {
    drawTile(tile, character);
  }
  const cards = turningOrder({ result }).map((card, place) => ({
    ...card,
    turned: told || age >= FIRST_CARD_MS + place * CARD_MS,
    raised: false,
    stealing: card.steals && told,
  }));
  children(part(spotlight, "rivals"), "span", pair.length).forEach((side, seat) => {
    const held = cards.filter((card) => card.seat === seat);
    drawBadge(part(side, "player"), pair[seat]);
    drawCards(part(side, "cards"), held);
    side.classList.toggle("won", told && seat === winner);
  });
}
