// Notifications on the page: where they are offered, their switch, and where a tap on one leads.

import { roster } from "../players/roster.js";
import { client, switchClient } from "../session.js";
import { newClient } from "../sockets.js";
import { isPlaying, state } from "../state.js";
import { askToConfirm } from "../ui/dialogs.js";
import { byId, onTap, setAria, setText } from "../ui/dom.js";
import { attempt, goTo } from "../visit.js";
import { say } from "../words.js";
import { hangUpWhileHidden } from "./hanging-up.js";
import markup from "./notifications.html" with { type: "text" };
import { isNotified, keepSubscribed, obstacle, turnOff, turnOn } from "./subscriptions.js";

/** @import { Extra } from "../later.js" */
/** @import { State } from "../state.js" */

/** @type {Extra} */
const notifications = {
  bind() {
    byId("claim").after(byId("notify-in-game"));
    byId("let-watch").after(byId("notify-in-menu"));
    onTap("[data-notify]", () => attempt(turnOn()));
    onTap("#notify-switch", () => attempt(isNotified() ? turnOff() : turnOn()));
    navigator.serviceWorker?.addEventListener("message", ({ data }) => onNotificationTap(data));
    keepSubscribed();
    hangUpWhileHidden();
  },
  draw(state, screen) {
    drawOffers(state, screen);
    if (screen !== "me") return;
    const why = obstacle();
    byId("my-notifications").hidden = !client.pushKey;
    byId("notify-switch").hidden = Boolean(why);
    setAria(byId("notify-switch"), { pressed: isNotified() });
    setText(byId("notify-note"), say(`notify.${why ?? "about"}`));
  },
};

export const later = { additions: [notifications], markup };

/** @param {State} state @param {string} screen */
function drawOffers({ view, timed }, screen) {
  const opponent = view?.players[1 - view.seat];
  const wanted = view && !view.watching && !view.shared && client.pushKey;
  const offered = wanted && !obstacle() && !isNotified();
  const unhurried = offered && screen === "game" && !timed && !opponent?.bot;
  byId("notify-in-menu").hidden = !unhurried;
  byId("notify-in-game").hidden = !unhurried || Boolean(opponent?.online || view.claim_at);
  const button = byId("notify-waiting");
  button.hidden = !offered || !(screen === "challenge" || (screen === "invite" && view.turn_days));
  if (button.hidden) return;
  const last = byId(screen === "invite" ? "cancel" : "withdraw-challenge");
  if (button.nextElementSibling !== last) last.before(button);
}

/** @param {{room: string, player: string}} notification */
function onNotificationTap({ room, player }) {
  if (room === state.code && player === client.player?.id) return;
  const action = () => openAs(player, room);
  if (!state.timed || !isPlaying(state)) return action();
  askToConfirm({
    question: "notify.leave",
    yes: ["play", "notify.go"],
    no: ["back", "resign.no"],
    action,
  });
}

/** @param {string} player An id. @param {string} room */
function openAs(player, room) {
  const { token = client.token } = roster().find(({ id }) => id === player) ?? {};
  // A hidden page may have hung up.
  if (token !== client.token || client.error) switchClient(newClient({ token }));
  goTo(room);
}
