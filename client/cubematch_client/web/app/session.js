// The page's one client: who it is, whether it is connected, and the server's clock.

import { Refused } from "../cubematch.js";
import {
  isEstablished,
  noteRefused,
  removePlayer,
  roster,
  savedPlayer,
  savePlayer,
  saveProfile,
} from "./players/roster.js";
import { newClient, seemsBlocked } from "./sockets.js";
import { state, update } from "./state.js";
import { recall, remember } from "./storage.js";
import { secondsBetween } from "./time.js";
import { goToGame, revisit, showProblem, startVisit } from "./visit.js";

/** @import { Client } from "../library/client.js" */
/** @import { Player } from "../library/types.js" */

/** @type {Client} */
export let client;
/** The browser's token, when this tab last looked. @type {string | undefined} */
let stored = recall("token");
/** The player whom this tab last was. @type {string | undefined} */
let own = recall("token", "sessionStorage");

export function connect() {
  listenTo(newClient({ token: notifiedToken() ?? (isEstablished(own) ? own : stored) }));
  setInterval(() => {
    const time = countdownTo(state.deadline);
    const running = state.games?.filter(({ room, deadline }) => deadline && room !== state.code);
    const step = running?.every(({ turn_days }) => turn_days) ? 60_000 : 1000;
    const ticked = running?.length && Math.floor(time.now / step) !== Math.floor(state.now / step);
    if (time.secondsLeft !== state.secondsLeft || ticked) update(time);
  }, 200);
  // The connection is never closed on the way out: the player may yet cancel leaving the page.
  for (const type of ["online", "offline", "pageshow"]) addEventListener(type, wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  addEventListener("storage", followOtherTabs);
}

/** A notification's address says whom it is for. */
function notifiedToken() {
  const player = new URLSearchParams(location.search).get("player");
  if (player === null) return undefined;
  history.replaceState(null, "", location.pathname + location.hash);
  return roster().find(({ id }) => id === player)?.token;
}

function wake() {
  followOtherTabs(); // A page in the back button's cache hears no `storage` event.
  client.wake();
}

/** A tab with no player worth keeping becomes whoever another has stored. @returns {boolean} Whether it has. */
function followOtherTabs() {
  const token = recall("token");
  if (!token || token === stored) return false;
  stored = token;
  if (token === client.token || (isEstablished(client.token) && !state.lost)) return false;
  replaceClient(newClient({ token }));
  revisit();
  return true;
}

/** Be another player, here and in new tabs. The one before stays in the roster. @param {Client} next */
export function switchClient(next) {
  const { token, error } = client;
  if (!error) savePlayer(token, { unknown: false });
  else if (error.code !== "closed") noteRefused(token, error);
  replaceClient(next);
}

/** @param {Client} next */
function replaceClient(next) {
  const old = client;
  const { blank, unknown } = savedPlayer(old.token);
  // A refused token is kept even if it is a blank guest's, unless a real player takes its place.
  if (blank && (!unknown || next.token)) removePlayer(old.token);
  listenTo(next);
  startVisit({
    entering: true,
    lost: undefined,
    returned: undefined,
    player: undefined,
    games: undefined,
  });
  old.close();
  if (next.online) report();
}

/** @param {Client} next */
function listenTo(next) {
  client = next;
  let guest = !next.token;
  next.addEventListener("status", () => {
    if (next !== client) return;
    if (guest) savePlayer(next.token, { blank: true });
    guest = !next.token;
    report();
  });
  next.addEventListener("notice", () => next === client && update({}));
  next.addEventListener("paired", ({ detail: { code } }) => {
    if (state.view || state.page !== "quick") goToGame(code);
  });
}

function report() {
  const { online, error, storeFull, token, player, unfinished } = client;
  if (followOtherTabs()) return;
  if (online && player) {
    store(token);
    if (unfinished.length) savePlayer(token, { blank: false });
    setProfile(player);
  }
  update({ offline: !online && !error && !storeFull, storeFull });
  seemsBlocked(client).then((blocked) => update({ socketBlocked: blocked && !client.online }));
  if (error?.code === "bad_token")
    startVisit({ lost: { ...savedPlayer(token), cause: error.cause } });
  else if (error && error.code !== "closed") showProblem(error);
}

/** @param {string} [token] */
function store(token) {
  const unchanged = token === own && recall("token");
  own = token;
  remember("token", token, "sessionStorage");
  if (unchanged || recall("token") === token) return;
  remember("token", token);
  // A tab of release 0.1.0 reloads when this changes.
  if (stored) remember("became", Date.now());
  stored = recall("token");
}

/** @param {Player} player */
export function setProfile(player) {
  if (player.id !== client.player?.id) return;
  saveProfile(client.token, player);
  update({ player });
}

/** The state that counts down to a time on the server's clock. @param {number} [deadline] */
export function countdownTo(deadline) {
  const now = client.now();
  const seconds = deadline && secondsBetween(now, deadline);
  // A slow game needs no redraw every second.
  const secondsLeft = seconds && seconds > 3600 ? Math.ceil(seconds / 60) * 60 : seconds;
  return { now, deadline, secondsLeft };
}

/** Whether the server is too old for a request, or still has a node that is. @param {unknown} error */
export function isUnsupported(error) {
  return error instanceof Refused && ["unknown_type", "not_yet"].includes(error.code);
}
