// A finished game, a push at a time, with both sides shown. The server has worked out the positions.

import { offerRematch } from "../game/actions.js";
import { HOLES, mirrored } from "../game/lines.js";
import { drawHand, drawOpenCards, drawSide } from "../game/pieces.js";
import { rematchStatus } from "../game/rematch.js";
import { currentRoom } from "../game/rooms.js";
import { verdictOf, verdictWords } from "../game/rounds.js";
import { client } from "../session.js";
import { state, update } from "../state.js";
import { all, byId, inputById, onKey, onTap, part, setAria, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { characterName, dotted, endingName, playerName, say, winnerName } from "../words.js";
import styles from "./replay.css" with { type: "text" };
import markup from "./replay.html" with { type: "text" };

/** @import { Round } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */
/** @import { State } from "../state.js" */

/** @typedef {NonNullable<State["replay"]>} Replay */

/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @type {Screen} */
const replay = {
  id: "replay",
  open: readReplay,
  ready: (state) => state.replay,
  bind() {
    const slider = inputById("step");
    slider.addEventListener("input", () => update({ step: slider.valueAsNumber }));
    onTap("[data-step]", ({ step }) => stepBy(Number(step)));
    onKey("replay", (key) => Object.hasOwn(KEYS, key) && stepBy(KEYS[key]));
    onTap("#save", save);
    onTap("#accept-rematch", offerRematch);
  },
  draw({ replay, step = 0, finished }) {
    if (!replay) return;
    const steps = replay.rounds.flatMap((round) => round.steps.map((_, ply) => ({ round, ply })));
    const { round, ply } = steps[step];
    const last = step === steps.length - 1;
    drawSides(replay, round, ply);
    drawCaption(replay, round, ply, last);
    Object.assign(inputById("step"), { max: steps.length - 1, value: step });
    all("[data-step]").forEach((button, next) => {
      setAria(button, { disabled: next ? last : !step });
    });
    const { asked, offered, words = "" } = finished ? rematchStatus(finished) : {};
    byId("accept-rematch").hidden = !offered;
    setText(byId("replay-offer"), asked || finished?.rematch_ended ? words : "");
  },
};

export const later = { screens: [replay], markup, styles };

/** @param {AbortSignal} signal */
async function readReplay(signal) {
  const key = state.replayKey ?? "";
  const { game, round, seat: played } = await client.replay(key);
  const rounds = [round];
  while (rounds.length < game.rounds.length && !signal.aborted) {
    rounds.push((await client.replay(key, rounds.length)).round);
  }
  /** @type {State["view"]} */
  const finished = currentRoom?.view;
  // A 0.1.0 server gives no seat. Of two who share this device, neither is "you".
  const seat = finished?.shared ? undefined : (played ?? finished?.seat);
  if (!signal.aborted) update({ replay: { game, rounds, seat }, step: 0, finished });
}

/** @param {number} steps */
function stepBy(steps) {
  const last = Number(inputById("step").max);
  update({ step: Math.min(last, Math.max(0, (state.step ?? 0) + steps)) });
}

/** @param {Round} round */
function verdictIn({ caller, line = [], cards, steps }) {
  const character =
    caller === undefined ? undefined : steps.at(-1)?.sides[caller][HOLES.indexOf(line[0])];
  return verdictOf({ caller, character, cards });
}

/** Whether a round was played out. @param {Replay} replay @param {Round} round */
function isScored({ game: { result }, rounds }, round) {
  const cutShort = round === rounds.at(-1) && !["match", "steal", "draw"].includes(result.reason);
  return Boolean(result.score) && !cutShort;
}

/** Each seat's points at a step, in a game for points. @param {Replay} replay @param {Round} round @param {boolean} ended */
function scoreAt({ game, rounds }, round, ended) {
  if (!game.result.score || (ended && round === rounds.at(-1))) return game.result.score;
  const verdicts = rounds.slice(0, round.number + Number(ended)).map(verdictIn);
  return [0, 1].map((seat) =>
    verdicts.reduce((sum, { winner, points }) => sum + (winner === seat ? points : 0), 0),
  );
}

/** @param {Replay} replay @param {Round} round @param {number} ply */
function drawSides(replay, round, ply) {
  const { players, rounds } = replay.game;
  const { sides, hand = [] } = round.steps[ply];
  const { pushes } = rounds[round.number];
  const push = pushes[ply - 1];
  const score = scoreAt(replay, round, ply === pushes.length);
  all("#sides .side").forEach((element, place) => {
    // Yellow is you, if you played.
    const seat = place ^ (replay.seat ?? 0);
    const [board, owner, cards, held] = all(":scope > *", element);
    const side = Object.fromEntries(
      HOLES.map((hole, at) => [hole, sides[seat][at]]).filter(([, face]) => face !== -1),
    );
    const line = ply === pushes.length && round.caller === seat ? round.line : undefined;
    const pushed = push && (push.seat === seat ? push.hole : mirrored(push.hole));
    const name = seat === replay.seat ? say("you") : playerName(players[seat]);
    drawSide(board, side, { line, closed: pushed });
    setAria(board, { label: name });
    setText(part(owner, "name"), name);
    setText(part(owner, "points"), score ? String(score[seat]) : "");
    drawOpenCards(cards, round.cards[seat]);
    drawHand(held, push?.seat === 1 - seat ? hand : []);
  });
}

/** @param {Replay} replay @param {Round} round @param {number} ply @param {boolean} last */
function drawCaption(replay, round, ply, last) {
  const { game, seat } = replay;
  const { players, result } = game;
  const { pushes } = game.rounds[round.number];
  const push = pushes[ply - 1];
  const name = playerName(players[push?.seat]);
  const blanks = { name, hole: push?.hole, character: characterName(push?.face) };
  const whose = push?.seat === seat ? "your" : "their";
  const move = say(ply ? `news.${whose}_${ply > 1 ? "push" : "opening"}` : "replay.deal", blanks);
  const scored = ply === pushes.length && isScored(replay, round);
  const [taker, why] = scored ? verdictWords(verdictIn(round), players, seat) : [];
  const won = seat !== undefined && result.winner === seat;
  const winner = won ? say("reveal.won") : winnerName(players, result);
  const progress = dotted(
    game.rounds.length > 1 && say("replay.round", { round: round.number + 1 }),
    why ?? say("replay.push", { push: ply, pushes: pushes.length }),
    last && !why && endingName(result),
  );
  setText(byId("caption"), last ? winner : (taker ?? move));
  setText(byId("progress"), progress);
}

function save() {
  const game = state.replay?.game;
  if (!game) return;
  const file = new Blob([JSON.stringify(game, null, 2)], { type: "application/json" });
  saveFile(file, "cubematch", game.ended, "json");
}
