// Keeps the screen on while a turn timer may run, and through a party. Browsers allow it only over HTTPS.

import { runningElsewhere } from "../game/games.js";

/** @import { State } from "../state.js" */

/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;
let wanted = false;

/** A browser takes the lock away from a page that is hidden. */
export function watchVisibility() {
  document.addEventListener("visibilitychange", renew);
}

/** @param {State} state */
export function stayAwake(state) {
  const { view, timed, page, party } = state;
  const here = view ? timed && view.phase !== "over" : page === "quick";
  const needed = Boolean(here || (party && party.phase !== "over") || runningElsewhere(state));
  if (needed === wanted) return;
  wanted = needed;
  renew();
}

function renew() {
  lock?.then((held) => held?.release());
  const asking = wanted && !document.hidden;
  lock = asking ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
}
