// The game: whose turn it is, the board, and a tray that holds whatever is wanted next.

import { legalMoves } from "../../cubematch.js";
import { callMatch, claim, pickFace, pickHole } from "../game/actions.js";
import { bindKeys, focusBoard, setTabStop } from "../game/keys.js";
import { bestPush } from "../game/lines.js";
import { shake } from "../game/motion.js";
import { drawHand, drawOpenCards, drawSide } from "../game/pieces.js";
import { verdictWords } from "../game/rounds.js";
import { state } from "../state.js";
import { secondsBetween } from "../time.js";
import { avatarOf, drawPicture, opponentAvatar, ownAvatar } from "../ui/art.js";
import { all, byId, onTap, part, setAria, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { characterName, playerName, say, timeLeftName } from "../words.js";

/** @import { View } from "../../library/types.js" */
/** @import { Hint } from "../game/pieces.js" */
/** @import { Screen } from "../render.js" */
/** @import { State } from "../state.js" */

/** A finger shows a beginner what to tap for their first two turns with a cube. */
const GUIDED_PLIES = 5;
const SHORT_SECONDS = 5;
/** A game that ends sooner is called off. */
const PLIES_TO_COUNT = 2;

/** @type {Screen} */
export const game = {
  id: "game",
  shows: ({ view }) => view,
  bind() {
    byId("first-guide").append(...all("#guide li").map((step) => step.cloneNode(true)));
    bindKeys();
    onTap("#match", callMatch);
    onTap("#claim", claim);
    onTap("#hand button", ({ face }, { detail: clicks }) => {
      pickFace(Number(face));
      if (clicks === 0) focusBoard();
    });
    onTap("#board button", ({ hole = "" }) => {
      pickHole(hole);
      if (state.pushing) return;
      play("refused");
      const faceWanted = state.view?.hand && state.face === undefined;
      for (const piece of all(faceWanted ? "#hand button" : `#board [data-hole=${hole}]`)) {
        shake(piece);
      }
    });
  },
  // The next person to hold this device may be the opponent.
  clear() {
    for (const secret of all("#board, #hand, #own-cards, #prompt, #news, #air")) {
      secret.replaceChildren();
    }
  },
  draw(state, before) {
    const { view, face, secondsLeft: seconds } = state;
    if (!view) return;
    const { watching, turn = 0, seat, players } = view;
    const yours = view.turn === seat && !watching;
    const blanks = { name: playerName(players[turn]), character: characterName(face) };
    byId("game").classList.toggle("yours", yours);
    byId("game").dataset.ply = String(view.ply);
    drawPicture(byId("mover"), watching ? "eye" : yours ? ownAvatar(view) : opponentAvatar(view));
    byId("watched").hidden = !watching;
    setText(byId("watched"), say("watch.banner", { name: playerName(players[seat]) }));
    setText(byId("prompt"), say(`game.${prompt(state, view)}`, blanks));
    setText(byId("countdown"), seconds === undefined ? "" : countdown(view, seconds));
    byId("countdown").classList.toggle("slow", Boolean(view.turn_days));
    byId("countdown").classList.toggle("short", yours && Number(seconds) <= SHORT_SECONDS);
    if (view.phase === "opening" && view.phase !== before.view?.phase) setTabStop(0);
    drawBoard(state, view);
    drawTray(state, view);
    drawScore(view);
    if (yours && view.line && (!before.view?.line || before.dialog)) byId("match").focus();
  },
};

/** @param {View} view @param {number} seconds */
function countdown({ turn_days }, seconds) {
  return turn_days && seconds >= 60 ? timeLeftName(seconds) : say("game.seconds", { seconds });
}

/** @param {View} view */
function drawScore(view) {
  const { score, cards = [], seat, players } = view;
  byId("score").hidden = !score;
  if (!score) return;
  all("#score > b").forEach((points, theirs) => {
    const whose = theirs ? 1 - seat : seat;
    points.style.setProperty("--points", String(score[whose]));
    drawPicture(points, theirs ? opponentAvatar(view) : ownAvatar(view));
    setText(part(points, "figure"), String(score[whose]));
    const label = say("round.points", { name: playerName(players[whose]), count: score[whose] });
    setAria(points, { label });
  });
  drawOpenCards(byId("own-cards"), cards);
}

/** @param {State} state @param {View} view */
function drawBoard(state, view) {
  const { face, pushing } = state;
  const offered = pushing ? [] : legalMoves(view).filter((push) => push.face === face);
  const side = { ...view.board };
  if (pushing?.face !== undefined) side[pushing.hole] = pushing.face;
  else if (pushing) delete side[pushing.hole];
  drawSide(byId("board"), side, {
    line: view.line,
    closed: view.hand && view.last,
    open: view.watching ? undefined : offered.map((push) => push.hole),
    hint: pushing || view.watching ? undefined : boardHint(state, view),
  });
  setTabStop();
}

/** @param {State} state @param {View} view */
function drawTray(state, view) {
  const { face, pushing, calling, choices } = state;
  const guided = view.phase === "opening" && (choices.beginner || view.turn === view.seat);
  const shown = view.hand ? "hand" : "thinking";
  const usual = view.watching ? shown : view.line ? "match" : guided ? "first-guide" : shown;
  const note = view.line ? undefined : (awayNote(state, view) ?? verdictNote(state, view));
  const wanted = note ? "tray-note" : usual;
  if (note) {
    drawPicture(byId("tray-note"), note.picture);
    setText(byId("note-title"), note.title);
    setText(byId("note-detail"), note.detail);
  }
  byId("claim").hidden = !view.claim_at || view.claim_at > state.now;
  setText(byId("claim"), say(counts(view) ? "away.claim" : "away.call_off"));
  const choice = { picked: face, hint: pushing ? undefined : handHint(state, view) };
  for (const content of all("#tray > *")) content.hidden = content.id !== wanted;
  drawHand(byId("hand"), view.hand ?? [], view.watching ? undefined : choice);
  drawPicture(byId("thinker"), view.turn === view.seat ? ownAvatar(view) : opponentAvatar(view));
  drawPicture(byId("held"), view.phase === "calling" ? "star" : "cube");
  setAria(byId("match"), { disabled: Boolean(calling) });
}

/** Whether a player who stays away loses. In a party they do from the start. @param {View} view */
function counts({ ply, party }) {
  return party || ply >= PLIES_TO_COUNT;
}

/** @param {View} view */
function moverIsAway({ phase, turn, seat, players, watching }) {
  if (turn === undefined || phase === "calling" || (turn === seat && !watching)) return false;
  return !players[turn].online;
}

/** What comes of waiting for an opponent who is away. @param {State} state @param {View} view */
function awayNote({ now }, view) {
  if (view.watching || !moverIsAway(view)) return undefined;
  const { deadline, claim_at = 0, turn_days } = view;
  const atZero = !deadline ? "waits" : counts(view) ? "win" : "called_off";
  const seconds = secondsBetween(now, claim_at);
  const detail = seconds ? say("away.soon", { seconds }) : "";
  return {
    picture: opponentAvatar(view),
    title: say(`away.${turn_days ? "slow" : atZero}`),
    detail,
  };
}

/** Who took the last round, and why. @param {State} state @param {View} view */
function verdictNote({ verdict }, { players, seat, watching }) {
  if (!verdict) return undefined;
  const [title, detail] = verdictWords(verdict, players, watching ? undefined : seat);
  const { winner } = verdict;
  const plain = winner === seat ? "me" : "friend";
  const picture = winner === undefined ? "cube" : avatarOf(players[winner], plain);
  return { picture, title, detail };
}

/** @param {State} state @param {View} view @returns {Hint | undefined} */
function boardHint({ face, choices }, view) {
  if (view.phase === "opening") return { ...legalMoves(view)[0], mark: "finger" };
  const best = bestPush(view, face);
  const hole = face === undefined ? undefined : best?.hole;
  if (choices.helper) return { line: best?.line, hole, mark: "star" };
  return choices.beginner && view.ply < GUIDED_PLIES ? { hole, mark: "finger" } : undefined;
}

/** @param {State} state @param {View} view @returns {Hint | undefined} */
function handHint({ face, choices }, view) {
  const best = bestPush(view)?.face;
  if (choices.helper) return { face: best, mark: "star" };
  const guided = choices.beginner && view.ply < GUIDED_PLIES && face === undefined;
  return guided ? { face: best, mark: "finger" } : undefined;
}

/** @param {State} state @param {View} view */
function prompt({ face, pushing }, view) {
  const { phase, turn, seat, watching } = view;
  const mine = turn === seat && !watching;
  if (pushing) return "pushing";
  if (moverIsAway(view)) return "their_absence";
  if (phase === "opening") return mine ? "open" : "their_turn";
  if (phase === "calling") return mine ? "call" : "their_call";
  if (phase !== "playing") return "wait";
  if (!mine) return "their_turn";
  return face === undefined ? "pick_face" : "pick_hole";
}
