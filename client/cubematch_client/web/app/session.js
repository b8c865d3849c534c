// The page's one client, and the player's visit to one address after another.

import { Client, Refused } from "../cubematch.js";
import { recall, remember } from "./memory.js";
import { notify, state, update } from "./state.js";
import { errorKey } from "./words.js";

/** @import { State } from "./state.js" */

export const NEW_TURN = { face: undefined, pushing: undefined, calling: false, notice: undefined };
/** The rest of the state belongs to one visit. */
const LASTING = ["choices", "offline", "storeFull", "player"];

/** @type {Client} */
export let client;
/** Aborted when the player goes elsewhere, so that late news of the old place is dropped. */
export let visit = new AbortController();
/** Whether this browser had a player before this page made one. */
export const returning = recall("token") !== undefined;
/** When this browser last changed its player, as far as this tab knows. */
let became = recall("became");

/** @param {{token?: string, transfer?: string}} [identity] */
export function newClient(identity) {
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new Client(url, identity);
}

export function connect() {
  listenTo(newClient({ token: recall("token") }));
  setInterval(() => {
    const time = until(state.deadline);
    if (time.secondsLeft !== state.secondsLeft) update(time);
  }, 200);
  // The link is never closed on the way out: the player may yet cancel leaving the page.
  for (const type of ["online", "offline", "pageshow"]) addEventListener(type, wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  addEventListener("storage", keepUp);
}

function wake() {
  keepUp(); // A page in the back button's cache hears no `storage` event.
  client.wake();
}

/** If another tab has become another player, this one must not store the old token again. */
function keepUp() {
  if (recall("became") === became) return;
  client.close();
  location.reload();
}

/** Be another player, in every tab. @param {Client} next One that is online. */
export function become(next) {
  const old = client;
  goOut({ entering: true });
  listenTo(next);
  old.close();
  report();
  remember("became", Date.now());
  became = recall("became");
}

/** @param {Client} next */
function listenTo(next) {
  client = next;
  next.addEventListener("status", () => next === client && report());
  next.addEventListener("paired", (event) => {
    const { code } = /** @type {CustomEvent} */ (event).detail;
    const { view, page } = state;
    if (view?.board && view.phase !== "over" && !view.watching) {
      update({ paired: code, dialog: "paired" });
    } else if (view || page !== "quick") goTo(code);
  });
}

function report() {
  const { online, error, storeFull, token, player, unfinished } = client;
  if (online) remember("token", token);
  update({ offline: !online && !error && !storeFull, storeFull, player, unfinished });
  if (error && error.code !== "closed") fail(error);
}

/**
 * @param {string} typed A code, a whole link, a `/page`, or nothing for the first screen.
 * @param {"pushState" | "replaceState"} [record]
 */
export function goTo(typed, record = "pushState") {
  const address = typed.slice(typed.lastIndexOf("#") + 1).trim();
  history[record](null, "", address ? `#${address}` : location.pathname);
  dispatchEvent(new Event("hashchange"));
}

/** @param {Partial<State>} [to] */
export function goOut(to) {
  visit.abort();
  visit = new AbortController();
  const passing = Object.keys(state).filter((key) => !LASTING.includes(key));
  const cleared = Object.fromEntries(passing.map((key) => [key, undefined]));
  update({ ...cleared, unfinished: client.unfinished, ...to });
}

/** The state that counts down to a time on the server's clock. @param {number} [deadline] */
export function until(deadline) {
  const secondsLeft = deadline && Math.max(0, Math.ceil((deadline - client.now()) / 1000));
  return { deadline, secondsLeft };
}

/** A refusal gets a notice. @param {Promise<unknown>} [request] */
export async function attempt(request, keyOf = errorKey) {
  const { signal } = visit;
  try {
    await request;
  } catch (error) {
    if (signal.aborted) return;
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
