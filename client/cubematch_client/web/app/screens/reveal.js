// The end of a game or a round, drawn as far as its scene has got.

import { declineRematch, offerRematch, playBot } from "../game/actions.js";
import { drawCards, drawSide } from "../game/pieces.js";
import { rematchStatus } from "../game/rematch.js";
import { verdictOf, verdictWords } from "../game/rounds.js";
import { skipToVerdict, turnBoard, turningOrder } from "../game/scenes.js";
import { state } from "../state.js";
import { drawPicture, opponentAvatar, ownAvatar } from "../ui/art.js";
import { all, byId, onTap, setAria, setText } from "../ui/dom.js";
import { goTo } from "../visit.js";
import {
  characterName,
  dotted,
  endingName,
  endingOf,
  isNeutral,
  keyOr,
  opponentName,
  playerName,
  pointsName,
  say,
  winnerName,
} from "../words.js";

/** @import { Level, Result } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */
/** @import { Scene, State, View } from "../state.js" */

/** @type {Screen} */
export const reveal = {
  id: "reveal",
  shows: ({ view }) => view?.result,
  bind() {
    onTap("#skip", skipToVerdict);
    onTap("#turn", turnBoard);
    onTap("#rematch", offerRematch);
    onTap("#withdraw, #refuse", declineRematch);
    onTap("#see-replay", () => goTo(`replay=${state.view?.replay_key}`));
    onTap("#again", () => {
      const { bot, rating } = state.view?.players[1 - state.view.seat] ?? {};
      if (rating) goTo("/quick");
      else if (bot && bot !== "remote") playBot(/** @type {Level} */ (bot));
      else goTo("");
    });
  },
  draw(state) {
    const { view, scene, sealHolds } = state;
    if (!view?.result || !scene) return;
    Object.assign(byId("reveal").dataset, { beat: scene.beat, phase: view.phase });
    drawBanner(view, view.result, scene);
    drawSides(view, view.result, scene);
    drawSeats(view, view.result, scene);
    drawSeal(sealHolds);
    drawChoices(state, view, scene.beat === "verdict");
  },
};

/** @param {State} state @param {View} view @param {boolean} told The play has reached its verdict. */
function drawChoices({ secondsLeft: seconds = 0, games }, view, told) {
  const { watching, score } = view;
  const over = view.phase === "over";
  const choosing = told && over && !watching;
  const { asked, offered, possible, words } = rematchStatus(view);
  // It began while this page was away.
  const begun = games?.some(({ room }) => room === view.next_room) && say("rematch.on");
  const points = score && view.result?.reason !== "aborted" && pointsName(view, score);
  const news = dotted(points, ratingNews(view), begun || words);
  setText(byId("aftermath"), told ? news : "");
  setText(byId("next-round"), say("round.next", { seconds }));
  byId("next-round").hidden = over;
  byId("skip").hidden = told || !over;
  byId("turn").hidden = !told || !over;
  byId("see-replay").hidden = !told || !view.replay_key;
  byId("again").hidden = !choosing || Boolean(offered);
  byId("refuse").hidden = !choosing || !offered;
  byId("withdraw").hidden = !choosing || !asked;
  byId("rematch").hidden = !choosing || !possible;
  byId("rematch").classList.toggle("offered", Boolean(offered || begun));
}

/** @param {View} view */
function ratingNews({ players, seat, watching, rating_change, rating_held }) {
  const [before, change] = [players[seat].rating, rating_change?.[seat]];
  if (watching || before === undefined || change === undefined) return undefined;
  if (rating_held) return say(keyOr(`held.${rating_held}`, "held.other"));
  const signed = `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
  return say("rated", { rating: before + change, change: signed });
}

/** Why the game or the round ended as it did. @param {View} view @param {Result} result @param {string} outcome */
function reasonFor(view, result, outcome) {
  const { players, seat, score, phase } = view;
  const neutral = isNeutral(view);
  const { reason, caller, cause, by } = result;
  if (score && (caller !== undefined || phase === "between")) {
    return verdictWords(verdictOf(result), players, neutral ? undefined : seat)[1];
  }
  if (reason === "aborted") {
    const whose = by === undefined ? "nobody" : by === seat && !neutral ? "you" : "they";
    const name = playerName(players[by ?? seat]);
    return say(keyOr(`aborts.${cause}.${whose}`, "reasons.aborted.nobody"), { name });
  }
  if (neutral) return endingName(result);
  const name = opponentName(view);
  return say(keyOr(`reasons.${endingOf(result)}.${outcome}`, "reasons.other"), {
    name,
    character: characterName(result.character),
  });
}

/** @param {View} view @param {Result} result @param {Scene} scene */
function drawBanner(view, result, { beat }) {
  const { reason, winner, caller, character } = result;
  const { seat, watching, shared, players } = view;
  const neutral = isNeutral(view);
  const outcome = winner === undefined ? "nobody" : winner === seat || shared ? "won" : "lost";
  const prize = reason === "steal" ? "raccoon" : outcome === "won" ? "cup" : "heart";
  const section = view.phase === "over" ? "reveal" : "round";
  const blanks = { name: opponentName(view), character: characterName(character) };
  const why = reasonFor(view, result, outcome);
  const line = say(caller === seat ? "reasons.match.won" : "reasons.match.lost", blanks);
  const [picture, headline, detail] = {
    line: ["star", say("game.match"), line],
    cards: ["star", say("game.match"), say("reveal.suspense")],
    steal: ["raccoon", say("reveal.steal"), line],
    verdict: neutral
      ? [watching ? "eye" : prize, winnerName(players, result, section), why]
      : [prize, say(`${section}.${outcome}`, blanks), why],
  }[beat];
  byId("reveal").dataset.outcome = beat === "verdict" && !watching ? outcome : "";
  drawPicture(byId("emblem"), picture);
  setText(byId("outcome"), headline);
  setText(byId("reason"), detail);
  if (!neutral) return;
  for (const each of all("#turntable .board, #seats .seat")) {
    setAria(each, { label: playerName(players[each.id.startsWith("their") ? 1 - seat : seat]) });
  }
}

/** @param {View} view @param {Result} result @param {Scene} scene */
function drawSides({ board = {}, seat }, { caller, line, other_side = {} }, { turned }) {
  drawSide(byId("your-side"), board, { line: caller === seat ? line : [] });
  drawSide(byId("their-side"), other_side, { line: caller === seat ? [] : line });
  byId("turntable").classList.toggle("turned", turned);
  setAria(byId("your-side"), { hidden: turned });
  setAria(byId("their-side"), { hidden: !turned });
  setAria(byId("turn"), { pressed: turned });
}

/** @param {View} view @param {Result} result @param {Scene} scene */
function drawSeats(view, { caller, winner }, scene) {
  const settled = scene.beat === "steal" || scene.beat === "verdict";
  const cards = turningOrder(view).map((card, place) => ({
    ...card,
    turned: place < scene.cards,
    raised: scene.beat === "cards" && place === scene.cards - 1,
    stealing: card.steals && settled,
  }));
  all("#seats .cards").forEach((holder, theirs) => {
    const held = cards.filter(({ seat }) => (seat !== view.seat) === Boolean(theirs));
    drawCards(holder, held);
  });
  all("#seats bdi").forEach((name, theirs) => {
    setText(name, playerName(view.players[view.seat ^ theirs]));
  });
  drawPicture(byId("your-avatar"), ownAvatar(view));
  drawPicture(byId("their-avatar"), opponentAvatar(view));
  const holder = settled ? winner : caller;
  byId("cup").hidden = holder === undefined;
  byId("cup").classList.toggle("theirs", holder !== view.seat);
}

/** @param {boolean} [holds] */
function drawSeal(holds) {
  const finding = holds === undefined ? "unseen" : holds ? "holds" : "broken";
  byId("seal").dataset.finding = finding;
  drawPicture(byId("seal"), { holds: "tick", broken: "cross", unseen: "ask" }[finding], "sign");
  setText(all("#seal span")[0], say(`reveal.seal_${finding}`));
}
