// A finished game, a push at a time, with both sides shown. The server has worked out the positions.

import { all, byId, inputById, onTap, setAria, setText } from "../dom.js";
import { HOLES, mirrored } from "../lines.js";
import { drawHand, drawOpenCards, drawSide } from "../pieces.js";
import { state, update } from "../state.js";
import { dotted, endingName, nameOf, playerName, say, scoreName, winnerName } from "../words.js";
import styles from "./replay.css" with { type: "text" };
import markup from "./replay.html" with { type: "text" };

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
const replay = {
  id: "replay",
  bind() {
    const slider = inputById("step");
    const follow = () => update({ step: slider.valueAsNumber });
    slider.addEventListener("input", follow);
    onTap("[data-step]", ({ step }) => {
      slider.stepUp(Number(step));
      follow();
    });
    onTap("#save", save);
  },
  draw({ replay, step = 0, player }) {
    if (!replay) return;
    const { players, result, rounds } = replay.game;
    const steps = replay.rounds.flatMap((round) =>
      round.steps.map((at, ply) => ({ ...at, round, ply })),
    );
    const { sides, hand = [], round, ply } = steps[step];
    const { pushes } = rounds[round.number];
    const push = pushes[ply - 1];
    // Yellow is you, if you played.
    const first = Number([player?.name, player?.public_name].includes(players[1].name ?? ""));
    all("#sides .side").forEach((element, place) => {
      const seat = place ^ first;
      const [board, name, cards, held] = all(":scope > *", element);
      const side = Object.fromEntries(
        HOLES.map((hole, at) => [hole, sides[seat][at]]).filter(([, face]) => face !== -1),
      );
      const line = ply === pushes.length && round.caller === seat ? round.line : undefined;
      const pushed = push && (push.seat === seat ? push.hole : mirrored(push.hole));
      drawSide(board, side, { line, closed: pushed });
      setAria(board, { label: playerName(players[seat]) });
      setText(name, playerName(players[seat]));
      drawOpenCards(cards, round.cards[seat]);
      drawHand(held, push?.seat === 1 - seat ? hand : []);
    });

    const blanks = {
      name: playerName(players[push?.seat]),
      hole: push?.hole,
      character: nameOf(push?.face),
    };
    const move = say(
      ply > 1 ? "news.their_push" : ply ? "news.their_opening" : "replay.deal",
      blanks,
    );
    const last = step === steps.length - 1;
    const progress = dotted(
      rounds.length > 1 && say("replay.round", { round: round.number + 1 }),
      say("replay.push", { push: ply, pushes: pushes.length }),
      last && dotted(endingName(result), scoreName(result.score, first)),
    );
    setText(byId("caption"), last ? winnerName(players, result) : move);
    setText(byId("progress"), progress);
    Object.assign(inputById("step"), { max: steps.length - 1, value: step });
    all("[data-step]").forEach((button, next) => {
      setAria(button, { disabled: next ? last : !step });
    });
  },
};

export const later = { screens: [replay], markup, styles };

function save() {
  const game = state.replay?.game;
  if (!game) return;
  const file = new Blob([JSON.stringify(game, null, 2)], { type: "application/json" });
  const href = URL.createObjectURL(file);
  const download = `cubematch-${new Date(game.ended).toISOString().slice(0, 10)}.json`;
  Object.assign(document.createElement("a"), { href, download }).click();
}
