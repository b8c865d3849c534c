// Meeting a stranger: the lobby with its open tables, and the wait for a quick match.

import { create } from "../actions.js";
import { avatarOf } from "../art.js";
import { all, byId, onTap, setText } from "../dom.js";
import { drawRows } from "../rows.js";
import { goTo } from "../session.js";
import { state } from "../state.js";
import { dotted, playerName, rulesName, say } from "../words.js";
import markup from "./lobby.html" with { type: "text" };

/** @import { Screen } from "../render.js" */
/** @import { State } from "../state.js" */

/** @type {Screen} */
const lobby = {
  id: "lobby",
  bind() {
    onTap("#open-table", () => create({ listed: true, turn_seconds: Number(state.choices.pace) }));
  },
  draw(state) {
    const rows = state.lobby?.tables.map((table) => ({
      picture: avatarOf(table),
      title: playerName(table),
      detail: rulesName(table.mode, table.turn_seconds),
      go: table.room,
    }));
    drawRows(byId("tables"), rows);
    drawCrowding(state);
  },
};

/** @type {Screen} */
const quick = {
  id: "quick",
  bind() {
    const bots = /** @type {HTMLElement} */ (all("#home .bots")[0].cloneNode(true));
    const [title] = all("h2", bots);
    title.id = "instead";
    title.dataset.say = "lobby.instead";
    bots.setAttribute("aria-labelledby", title.id);
    byId("meanwhile").append(bots);
    onTap("#stop-looking", () => goTo("/lobby", "replaceState"));
  },
  draw(state) {
    const { secondsLeft: seconds = 0, longWait } = state;
    all("#meanwhile .bots")[0].hidden = !longWait;
    byId("held-back").hidden = !seconds;
    setText(byId("held-back"), say("lobby.held_back", { seconds }));
    drawCrowding(state);
  },
};

export const later = { screens: [lobby, quick], markup };

/** How many wait for the game that the player has chosen. @param {State} state */
function drawCrowding({ lobby, choices: { mode, pace, bots } }) {
  const pool = lobby?.pools.find((at) => at.mode === mode && at.turn_seconds === Number(pace));
  const count = (pool?.people ?? 0) + (bots ? (pool?.bots ?? 0) : 0);
  const text = dotted(rulesName(mode, pace), lobby && say("lobby.waiting", { count }));
  for (const line of all(".crowding")) setText(line, text);
}
