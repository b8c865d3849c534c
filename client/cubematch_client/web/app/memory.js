// What survives a reload. Where a browser forbids storage, the game goes on without it.

/** @typedef {"localStorage" | "sessionStorage"} Shelf The browser's, or this tab's own. */

/** @param {string} key @param {Shelf} [shelf] */
export function recall(key, shelf = "localStorage") {
  try {
    return JSON.parse(window[shelf].getItem(`cubematch.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value @param {Shelf} [shelf] */
export function remember(key, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`cubematch.${key}`, JSON.stringify(value));
  } catch {
    // Storage is forbidden or full.
  }
}

/** @param {string} key */
export function erase(key) {
  try {
    localStorage.removeItem(`cubematch.${key}`);
  } catch {
    // Storage is forbidden.
  }
}

/** What follows `prefix` in each key that starts with it. @param {string} prefix */
export function keysAfter(prefix) {
  const whole = `cubematch.${prefix}`;
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(whole));
    return keys.map((key) => key.slice(whole.length)).sort();
  } catch {
    return [];
  }
}
