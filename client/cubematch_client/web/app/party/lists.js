// The big screen's standings and games. A list that is too long shows one page after another.

import { byId, children, keyedChildren, part, setText } from "../ui/dom.js";
import { say } from "../words.js";
import { isOnPodium } from "./podium.js";
import { isInSpotlight, isRevealed } from "./reveals.js";
import { drawBadge, keyOf, pointsOf, WIN_POINTS } from "./standings.js";

/** @import { PartyGame, PartyView, Standing } from "../../library/types.js" */

/** No more standings fit at a size that the back row can read. */
const MOST_STANDINGS = 10;
/** How many games each layout of lists.css holds, alone and above a reveal. */
const LAYOUTS = Object.entries({ one: 1, few: 4, some: 8, many: 18 });
const LAYOUTS_ABOVE_A_REVEAL = Object.entries({ few: 2, many: 9 });
const PAGE_MS = 6000;

/** The page to show at this time. @template Item @param {Item[]} items @param {number} size @param {number} now */
function pageOf(items, size, now) {
  const pages = Math.ceil(items.length / size);
  const start = pages > 1 ? (Math.floor(now / PAGE_MS) % pages) * size : 0;
  // The last page is as full as the others.
  return items.slice(Math.max(0, Math.min(start, items.length - size))).slice(0, size);
}

/**
 * @param {Standing[]} standings
 * @param {number} leaders How many stay at the top of every page.
 * @param {number} now
 */
export function drawStandings(standings, leaders, now) {
  const page = pageOf(standings.slice(leaders), MOST_STANDINGS - leaders, now);
  const shown = [...standings.slice(0, leaders), ...page];
  const list = byId("screen-standings");
  list.dataset.size = shown.length <= 6 ? "few" : "many";
  const keys = shown.map((standing) => keyOf(standing, standings.indexOf(standing)));
  keyedChildren(list, "li", keys).forEach((item, index) => {
    const standing = shown[index];
    const afterGap = index === leaders && index > 0 && standing !== standings[index];
    item.classList.toggle("after-gap", afterGap);
    item.dataset.place = isOnPodium(standing) ? String(standing.place) : "";
    setText(part(item, "place"), String(standing.place));
    drawBadge(part(item, "player"), standing);
    setText(part(item, "points"), String(standing.points));
  });
}

/** @param {PartyView} party @param {number} now */
export function drawPairings({ format, games, standings }, now) {
  const current = games.filter(
    (game) => format !== "arena" || !game.result || isInSpotlight(game, now),
  );
  const sittingOut = standings.filter(({ state }) => state === "sitting_out");
  const every = [...current, ...sittingOut];
  const layouts = games.some((game) => isInSpotlight(game, now)) ? LAYOUTS_ABOVE_A_REVEAL : LAYOUTS;
  const [size, most] = layouts.find(([, most]) => every.length <= most) ?? layouts.slice(-1)[0];
  const shown = pageOf(every, most, now);
  const list = byId("pairings");
  list.dataset.size = size;
  const keys = shown.map((each) => ("number" in each ? String(each.number) : `bye ${each.name}`));
  keyedChildren(list, "li", keys).forEach((item, index) => {
    const each = shown[index];
    if ("number" in each) drawPairing(item, each, standings, now);
    else drawBye(item, each);
  });
}

/** @param {HTMLElement} item @param {Standing} standing */
function drawBye(item, standing) {
  const [badge, note] = children(item, "span", 2);
  drawBadge(badge, standing);
  setText(part(badge, "gain"), `+${WIN_POINTS}`);
  note.className = "bye";
  setText(note, say("party.sits_out"));
}

/** @param {HTMLElement} item @param {PartyGame} game @param {Standing[]} standings @param {number} now */
function drawPairing(item, game, standings, now) {
  const result = isRevealed(game, now) ? game.result : undefined;
  children(item, "span", 2).forEach((badge, seat) => {
    const points = result && pointsOf(result, seat);
    drawBadge(badge, standings[game.players[seat]]);
    setText(part(badge, "gain"), points ? `+${points}` : "");
    badge.classList.toggle("won", points === WIN_POINTS);
  });
  item.className = result ? "finished" : "";
}
