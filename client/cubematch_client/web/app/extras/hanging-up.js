// The server notifies nobody who is connected. So a hidden page hangs up, until it is seen again.

import { isTimed } from "../game/games.js";
import { client, switchClient } from "../session.js";
import { newClient } from "../sockets.js";
import { onUpdate, state } from "../state.js";
import { revisit, startVisit } from "../visit.js";
import { isNotified } from "./subscriptions.js";

/** @import { Client } from "../../library/client.js" */
/** @import { State } from "../state.js" */

/** @type {Client | undefined} */
let hungUp;

export function hangUpWhileHidden() {
  document.addEventListener("visibilitychange", check);
  // Once the update is over, since hanging up makes another.
  onUpdate(() => document.hidden && queueMicrotask(check));
}

function check() {
  if (!document.hidden) {
    if (hungUp !== client) return;
    switchClient(newClient({ token: client.token }));
    revisit();
  } else if (client.online && isNotified() && !needsConnection(state)) {
    hungUp = client;
    startVisit({ entering: true });
    client.close();
  }
}

/** Whether a timer runs, or the page holds something that its address can't bring back. @param {State} state */
function needsConnection({ view, games = [], page, ...state }) {
  const running = games.some((game) => isTimed(game) && game.phase !== "waiting");
  const playing = view?.board && view.phase !== "over" && (state.timed || view.shared);
  const waiting = state.entering || state.pushing || state.calling || page === "quick";
  const offering = view?.rematch?.includes(view.seat) && !view.next_room;
  const secret = state.transfer || state.card || state.arrival || page === "join";
  return running || playing || waiting || offering || secret || state.party;
}
