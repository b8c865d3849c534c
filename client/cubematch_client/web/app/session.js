// The page's one client, and the player's visit to one address after another.

import { Refused } from "../cubematch.js";
import { recall, remember } from "./memory.js";
import { discard, isEstablished, keep, keepProfile, keptAs, roster } from "./roster.js";
import { newClient, seemsBlocked } from "./sockets.js";
import { notify, state, update } from "./state.js";
import { errorKey } from "./words.js";

/** @import { Client } from "../library/client.js" */
/** @import { Player } from "../library/types.js" */
/** @import { State } from "./state.js" */

export const NEW_TURN = { face: undefined, pushing: undefined, calling: false, notice: undefined };
/** The rest of the state belongs to one visit. */
const LASTING = "choices offline storeFull blocked now player lost returned games".split(" ");

/** @type {Client} */
export let client;
/** Aborted when the player goes elsewhere, so that late news of the old place is dropped. */
export let visit = new AbortController();
/** The browser's token, when this tab last looked. @type {string | undefined} */
let stored = recall("token");
/** The player whom this tab last was. @type {string | undefined} */
let own = recall("token", "sessionStorage");

export function connect() {
  listenTo(newClient({ token: notifiedToken() ?? (isEstablished(own) ? own : stored) }));
  setInterval(() => {
    const time = until(state.deadline);
    const running = state.games?.filter(({ room, deadline }) => deadline && room !== state.code);
    const step = running?.every(({ turn_days }) => turn_days) ? 60_000 : 1000;
    const ticked = running?.length && Math.floor(time.now / step) !== Math.floor(state.now / step);
    if (time.secondsLeft !== state.secondsLeft || ticked) update(time);
  }, 200);
  // The link is never closed on the way out: the player may yet cancel leaving the page.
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
export function become(next) {
  const { token, error } = client;
  if (error?.code !== "closed") keep(token, { unknown: Boolean(error) });
  replaceClient(next);
}

/** @param {Client} next */
function replaceClient(next) {
  const old = client;
  const { blank, unknown } = keptAs(old.token);
  // A refused token is kept even if it is a blank guest's, unless a real player takes its place.
  if (blank && (!unknown || next.token)) discard(old.token);
  listenTo(next);
  goOut({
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
    if (guest) keep(next.token, { blank: true });
    guest = !next.token;
    report();
  });
  next.addEventListener("notice", () => next === client && update({}));
  next.addEventListener("paired", ({ detail: { code } }) => {
    if (state.view || state.page !== "quick") callTo(code);
  });
}

/** Go to a game that has begun, or ask first if another is being played. @param {string} address */
export function callTo(address) {
  const { view, page } = state;
  // The whole room can see a party's big screen.
  if (page === "screen") return;
  if (view?.board && view.phase !== "over" && !view.watching) {
    update({ paired: address, dialog: "paired" });
  } else goTo(address);
}

function report() {
  const { online, error, storeFull, token, player, unfinished } = client;
  if (followOtherTabs()) return;
  if (online && player) {
    store(token);
    if (unfinished.length) keep(token, { blank: false });
    learnProfile(player);
  }
  update({ offline: !online && !error && !storeFull, storeFull });
  seemsBlocked(client).then((blocked) => update({ blocked: blocked && !client.online }));
  if (error?.code === "bad_token") goOut({ lost: { ...keptAs(token), cause: error.cause } });
  else if (error && error.code !== "closed") fail(error);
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
export function learnProfile(player) {
  if (player.id !== client.player?.id) return;
  keepProfile(client.token, player);
  update({ player });
}

/**
 * @param {string} address A code, `replay=KEY` or the like, a `/page`, or nothing for the first screen.
 * @param {"pushState" | "replaceState"} [record]
 */
export function goTo(address, record = "pushState") {
  const canGoBack = record === "pushState";
  history[record]({ canGoBack }, "", address ? `#${address}` : location.pathname);
  revisit();
}

/** Show what the address leads to. */
export function revisit() {
  dispatchEvent(new Event("hashchange"));
}

/** @param {Partial<State>} [to] */
export function goOut(to) {
  const last = visit;
  visit = new AbortController();
  last.abort();
  const passing = Object.keys(state).filter((key) => !LASTING.includes(key));
  const cleared = Object.fromEntries(passing.map((key) => [key, undefined]));
  update({ ...cleared, ...to });
}

/** The state that counts down to a time on the server's clock. @param {number} [deadline] */
export function until(deadline) {
  const now = client.now();
  const seconds = deadline && secondsBetween(now, deadline);
  // A slow game needs no redraw every second.
  const secondsLeft = seconds && seconds > 3600 ? Math.ceil(seconds / 60) * 60 : seconds;
  return { now, deadline, secondsLeft };
}

/** @param {number} now @param {number} then */
export function secondsBetween(now, then) {
  return Math.max(0, Math.ceil((then - now) / 1000));
}

/** Whether the server is too old for a request, or still has a node that is. @param {unknown} error */
export function isTooNew(error) {
  return error instanceof Refused && ["unknown_type", "not_yet"].includes(error.code);
}

/** A refusal gets a notice. @param {Promise<unknown>} [request] */
export async function attempt(request, keyOf = errorKey) {
  const { signal } = visit;
  try {
    await request;
  } catch (error) {
    if (signal.aborted || state.lost) return;
    if (!(error instanceof Refused)) throw error;
    update({ pushing: undefined, calling: false });
    notify(keyOf(error.code));
  }
}

/** A refusal gets a screen. @param {unknown} error */
export function fail(error) {
  if (!(error instanceof Refused)) throw error;
  goOut({ problem: error.code });
}
