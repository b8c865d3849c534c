// The first screen's ways back to a party or a game. Those that don't fit are a tap away.

import { inOrder, isYourTurn } from "../game/games.js";
import { partnerIn } from "../players/roster.js";
import { client } from "../session.js";
import { secondsBetween } from "../time.js";
import { avatarOf, drawPicture } from "../ui/art.js";
import { byId, keyedChildren, part, setText } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { dotted, playerName, rulesName, say, timeLeftName } from "../words.js";

/** @import { PartySummary } from "../../library/types.js" */
/** @import { Game } from "../game/games.js" */

/** @param {Game[]} games @param {PartySummary | undefined} party @param {number} now */
export function drawUnfinished(games, party, now) {
  const fitting = innerWidth > innerHeight || innerHeight < 740 ? 4 : innerHeight < 900 ? 6 : 8;
  const places = party ? fitting - 1 : fitting;
  const crowded = games.length > places;
  // Whoever's turn it is, no bot pushes a person out of sight.
  const byKind = inOrder(games).sort((a, b) => isBot(a) - isBot(b));
  const shown = inOrder(crowded ? byKind.slice(0, places - 1) : games);
  const ways = [
    ...(party ? [{ ...partyRow(party), left: "" }] : []),
    ...shown.map((game) => ({ ...rowOf(game), left: timeLeft(game, now) })),
    ...(crowded ? [{ ...allOf(games), left: "" }] : []),
  ];
  const keys = ways.map(({ key }) => key);
  keyedChildren(byId("unfinished"), "button", keys).forEach((button, index) => {
    const { picture, title, detail, left, tap, own } = ways[index];
    button.className = own ? "row yours" : "row";
    Object.assign(button.dataset, tap);
    drawPicture(button, picture);
    setText(part(button, "title"), title);
    setText(part(button, "detail"), detail);
    setText(part(button, "left"), left);
  });
  const rows = inOrder(games).map((game) => {
    const row = rowOf(game);
    return { ...row, detail: dotted(row.detail, timeLeft(game, now), rulesName(game)) };
  });
  drawRows(byId("every-game"), rows);
}

/** @param {Game} game @param {number} now */
function timeLeft({ turn_days, deadline, phase }, now) {
  const runs = turn_days && deadline && (phase === "opening" || phase === "playing");
  return runs ? timeLeftName(secondsBetween(now, deadline)) : "";
}

/** @param {Game} game */
function isBot({ opponent }) {
  return Number(Boolean(opponent?.bot));
}

/** @param {Game} game */
function rowOf(game) {
  const { room, phase, opponent, listed, invited } = game;
  const own = isYourTurn(game);
  const row = { key: room, tap: { go: room }, own };
  if (!phase) return { ...row, picture: "cube", title: say("home.resume"), detail: room };
  if (!opponent) {
    const title = say(listed ? "home.table" : "home.invitation");
    return { ...row, picture: "letter", title, detail: say("home.waiting") };
  }
  const [standing] = Object.entries({
    together: partnerIn(room, client.token),
    invited,
    waiting: phase === "waiting",
    between: phase === "between",
    your_turn: own,
  }).find(([, applies]) => applies) ?? ["their_turn"];
  const detail = say(`home.${standing}`);
  return { ...row, picture: avatarOf(opponent), title: playerName(opponent), detail };
}

/** A host who doesn't play goes to the big screen. @param {PartySummary} party */
export function partyAddress({ party, hosting, playing }) {
  return `${hosting && !playing ? "screen" : "party"}=${party}`;
}

/** @param {PartySummary} party */
function partyRow(party) {
  const [title, detail] = [say("home.party"), say("home.go_back")];
  const go = partyAddress(party);
  return { key: go, picture: "balloons", title, detail, tap: { go }, own: true };
}

/** @param {Game[]} games */
function allOf({ length: count }) {
  const [title, detail] = [say("home.all"), say("leaders.games", { count })];
  return { key: "all", picture: "cube", title, detail, tap: { open: "all-games" }, own: false };
}
