// Waiting, and counting down.

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((go) => setTimeout(go, ms));
}

/** Sleep, and go on sleeping while the page is hidden. @param {number} ms @param {AbortSignal} signal */
export async function sleepUntilVisible(ms, signal) {
  do await sleep(ms);
  while (document.hidden && !signal.aborted);
}

/** @param {number} now @param {number} then */
export function secondsBetween(now, then) {
  return Math.max(0, Math.ceil((then - now) / 1000));
}
