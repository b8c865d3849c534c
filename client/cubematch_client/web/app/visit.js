// A visit is the player's stay at one address. Its state and its requests end with it.

import { Refused } from "../cubematch.js";
import { isPlaying, showNotice, state, update } from "./state.js";
import { errorKey } from "./words.js";

/** @import { State } from "./state.js" */

/** The rest of the state belongs to one visit. */
const LASTING = "choices offline storeFull socketBlocked now player lost returned games".split(" ");

/** Aborted when the player goes elsewhere, so that late news of the old place is dropped. */
export let visit = new AbortController();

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

/** End the last visit and clear its state. @param {Partial<State>} [to] The new visit's state. */
export function startVisit(to) {
  const last = visit;
  visit = new AbortController();
  last.abort();
  const passing = Object.keys(state).filter((key) => !LASTING.includes(key));
  const cleared = Object.fromEntries(passing.map((key) => [key, undefined]));
  update({ ...cleared, ...to });
}

/** Go to a game that has begun, or ask first if another is being played. @param {string} address */
export function goToGame(address) {
  // The whole room can see a party's big screen.
  if (state.page === "screen") return;
  if (isPlaying(state)) {
    update({ paired: address, dialog: "paired" });
  } else goTo(address);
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
    showNotice(keyOf(error.code));
  }
}

/** A refusal gets a screen. @param {unknown} error */
export function showProblem(error) {
  if (!(error instanceof Refused)) throw error;
  startVisit({ problem: error.code });
}
