// The header: the way home, the opponent, and any timer that runs out of sight.

import { awaitingPlayer, isYourTurn, runningElsewhere } from "../game/games.js";
import { othersThan } from "../players/roster.js";
import { client } from "../session.js";
import { choose, state } from "../state.js";
import { secondsBetween } from "../time.js";
import { dotted, opponentName, playerName, say, seriesName } from "../words.js";
import { avatarOf, drawPicture, opponentAvatar } from "./art.js";
import { all, byId, keyedChildren, onTap, part, setAria, setText } from "./dom.js";
import { allowSound, play } from "./sounds.js";

/** @import { State } from "../state.js" */

export function bindHeader() {
  onTap("#go-back", () => history.back());
  onTap("#sound", () => {
    choose({ sound: !state.choices.sound });
    allowSound();
    play("pick");
  });
}

/** @param {State} state @param {string} screen @param {boolean} atTable */
export function drawHeader(state, screen, atTable) {
  const { view, scene, offline, socketBlocked, choices } = state;
  const opponent = view?.players[1 - view.seat];
  // The games won would give a reveal away.
  const series = view && (!scene || scene.beat === "verdict") && seriesName(view);
  all("header")[0].hidden = false;
  byId("go-home").hidden = screen === "home" || screen === "lost";
  byId("go-back").hidden = screen !== "replay" || !history.state?.canGoBack;
  byId("ask").hidden = byId("go-me").hidden = screen !== "home";
  byId("go-players").hidden = screen !== "home" || !othersThan(client.token).length;
  byId("opponent").hidden = !atTable;
  setText(byId("opponent-name"), view ? opponentName(view) : "");
  if (view) drawPicture(byId("opponent"), opponentAvatar(view));
  const away = opponent?.online === false && view?.phase !== "over";
  setText(byId("about"), away ? say("game.away") : dotted(series, opponent?.rating));
  setText(byId("connection"), offline ? say(socketBlocked ? "no_link" : "offline") : "");
  drawPicture(byId("sound"), choices.sound ? "loud" : "mute", "sign");
  setAria(byId("sound"), { pressed: choices.sound });
  drawTimer(state, screen === "entering");
  drawAwaited(state);
}

/** A dot on the way home says that another game waits there. @param {State} state */
function drawAwaited({ games, code, invitation }) {
  const others = games?.filter(({ room }) => room !== (code ?? invitation?.room));
  const awaited = Boolean(awaitingPlayer(others, client.token));
  byId("go-home").classList.toggle("awaited", awaited);
  setAria(byId("go-home"), { description: awaited ? say("frame.awaited") : "" });
}

/** @param {State} state @param {boolean} passing The screen is there only for a moment. */
function drawTimer(state, passing) {
  const game = passing && !state.offline ? undefined : runningElsewhere(state);
  const [button] = keyedChildren(byId("running"), "button", game ? [game.room] : []);
  document.body.classList.toggle("timer-runs", Boolean(game));
  if (!game) return;
  const seconds = secondsBetween(state.now, game.deadline ?? 0);
  const whose = isYourTurn(game) ? "yours" : "theirs";
  button.className = whose;
  button.dataset.go = game.room;
  drawPicture(button, avatarOf(game.opponent));
  setText(part(button, "seconds"), say("game.seconds", { seconds }));
  setAria(button, { label: say(`running.${whose}`, { name: playerName(game.opponent), seconds }) });
}
