// Meeting a stranger: the lobby with its open tables, and the wait for a quick match.

import { create, playBot } from "../game/actions.js";
import { sitDown } from "../game/invitations.js";
import { enter } from "../game/rooms.js";
import { client, countdownTo } from "../session.js";
import { choose, showNotice, state, update } from "../state.js";
import { avatarOf } from "../ui/art.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { attempt, goTo } from "../visit.js";
import { dotted, playerName, rulesName, say } from "../words.js";
import styles from "./lobby.css" with { type: "text" };
import markup from "./lobby.html" with { type: "text" };

/** @import { Mode, OnlineBot, Pool, Table } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */
/** @import { State } from "../state.js" */

/** By then the lobby no longer counts a ticket that the player has just given up. */
const A_WHILE_MS = 2000;
const LONG_WAIT_MS = 12_000;
const MOST_SUGGESTIONS = 2;

/** @type {Screen} */
const lobby = {
  id: "lobby",
  open: followLobby,
  bind() {
    onTap("#open-table", () => create({ listed: true, turn_seconds: Number(state.choices.pace) }));
    onTap("[data-challenge]", ({ challenge }) => {
      create({ opponent: challenge, turn_seconds: Number(state.choices.pace) });
    });
    onTap("[data-sit]", ({ sit = "" }) => {
      sitDown(sit, state.page === "quick" ? "replaceState" : "pushState");
    });
  },
  draw(state) {
    drawRows(byId("tables"), state.lobby?.tables.map(tableRow));
    const { bots = [] } = state.lobby ?? {};
    byId("online-bots").hidden = !bots.length;
    drawRows(byId("bot-list"), bots.map(botRow));
    drawCrowding(state, 0);
  },
};

/** @type {Screen} */
const quick = {
  id: "quick",
  open: quickMatch,
  bind() {
    const bots = /** @type {HTMLElement} */ (all("#home .bots")[0].cloneNode(true));
    const [title] = all("h2", bots);
    title.id = "instead";
    title.dataset.say = "lobby.instead";
    bots.setAttribute("aria-labelledby", title.id);
    byId("meanwhile").append(bots);
    onTap("#stop-looking", () => goTo("/lobby", "replaceState"));
    onTap("[data-pace]", ({ mode, pace }) => {
      choose({ mode: /** @type {Mode} */ (mode), pace });
      goTo("/quick", "replaceState");
    });
  },
  draw(state) {
    const { secondsLeft: seconds = 0, waited, choices } = state;
    all("#meanwhile .bots")[0].hidden = waited !== "long";
    byId("bot-comes").hidden = !choices.bots || waited === "long";
    byId("held-back").hidden = !seconds;
    setText(byId("held-back"), say("lobby.held_back", { seconds }));
    drawRows(byId("nearby"), waited ? suggestions(state) : []);
    // A ticket that is held back is not counted.
    drawCrowding(state, seconds ? 0 : 1);
  },
};

export const later = { screens: [lobby, quick], markup, styles };

/** @param {AbortSignal} signal */
async function followLobby(signal) {
  for await (const lobby of client.lobby({ signal })) {
    if (state.view) return;
    update({ lobby });
  }
}

/** @param {AbortSignal} signal */
async function quickMatch(signal) {
  const { mode, pace, bots } = state.choices;
  const playing = [...client.unfinished, ...(state.games ?? []).map(({ room }) => room)];
  /** @param {number} ms @param {() => void} action */
  const after = (ms, action) => setTimeout(() => signal.aborted || state.view || action(), ms);
  after(A_WHILE_MS, () => update({ waited: state.waited ?? "a while" }));
  after(LONG_WAIT_MS, () => (bots ? playBot("medium") : update({ waited: "long" })));
  /** @param {number} seconds */
  const onDelay = (seconds) =>
    update({ ...countdownTo(client.now() + seconds * 1000), waited: "long" });
  const pairing = client.quickMatch({ mode, turn_seconds: Number(pace), bots, signal, onDelay });
  attempt(followLobby(signal));
  await enter(pairing);
  if (!signal.aborted && playing.includes(state.code ?? "")) showNotice("errors.already_playing");
}

/** @param {Table} table */
function tableRow(table) {
  const own = state.games?.some(({ room }) => room === table.room);
  return {
    key: table.room,
    picture: avatarOf(table, own ? "me" : "friend"),
    title: own ? say("home.table") : playerName(table),
    detail: rulesName(table),
    tap: { sit: table.room },
    own,
  };
}

/** @param {OnlineBot} bot */
function botRow(bot) {
  const { id, rating, provisional } = bot;
  return {
    key: id,
    picture: "medium",
    title: playerName({ ...bot, bot: "remote" }),
    detail: dotted(say("lobby.challenge"), rating && provisional && say("lobby.settling")),
    figure: rating === undefined ? "" : String(rating),
    tap: { challenge: id },
  };
}

/** The other pools where someone waits, and the open tables, nearest first. @param {State} state */
function suggestions({ lobby, choices }) {
  /** @param {Pool | Table} game */
  const distance = ({ mode, turn_seconds = 600 }) =>
    Math.abs(Math.log(turn_seconds / Number(choices.pace))) + (mode === choices.mode ? 0 : 5);
  const pools = lobby?.pools.filter((pool) => pool.people && distance(pool) > 0) ?? [];
  const tables = lobby?.tables.filter(({ bot }) => choices.bots || !bot) ?? [];
  return [...pools, ...tables]
    .sort((a, b) => distance(a) - distance(b))
    .map((game) => ("room" in game ? tableRow(game) : poolRow(game)))
    .filter(({ own }) => !own)
    .slice(0, MOST_SUGGESTIONS);
}

/** @param {Pool} pool */
function poolRow({ mode, turn_seconds, people: count }) {
  return {
    key: `${mode} ${turn_seconds}`,
    picture: "friend",
    title: say("lobby.waiting", { count }),
    detail: rulesName({ mode, turn_seconds }),
    tap: { mode, pace: String(turn_seconds) },
    own: false,
  };
}

/** How many others wait for the chosen game. @param {State} state @param {number} own The player's tickets. */
function drawCrowding({ lobby, choices: { mode, pace, bots } }, own) {
  const pool = lobby?.pools.find((at) => at.mode === mode && at.turn_seconds === Number(pace));
  const count = Math.max(0, (pool?.people ?? 0) - own) + (bots ? (pool?.bots ?? 0) : 0);
  const others = lobby && say(count ? "lobby.waiting" : "lobby.nobody", { count });
  for (const line of all(".crowding"))
    setText(line, dotted(rulesName({ mode, turn_seconds: pace }), others));
}
