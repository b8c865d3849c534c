// What survives a reload. Where a browser forbids storage, it lasts as long as the page.

/** @typedef {"localStorage" | "sessionStorage"} Shelf The browser's, or this tab's own. */

/** What `localStorage` has refused. @type {Map<string, unknown>} */
const unsaved = new Map();

/** @param {string} key @param {Shelf} [shelf] */
export function recall(key, shelf = "localStorage") {
  if (shelf === "localStorage" && unsaved.has(key)) return unsaved.get(key);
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
    if (shelf === "localStorage") unsaved.delete(key);
  } catch {
    // Storage is forbidden or full.
    if (shelf === "localStorage") unsaved.set(key, value);
  }
}

/** @param {string} key */
export function erase(key) {
  unsaved.delete(key);
  try {
    localStorage.removeItem(`cubematch.${key}`);
  } catch {
    // Storage is forbidden.
  }
}

/** What follows `prefix` in each key that starts with it. @param {string} prefix */
export function keysAfter(prefix) {
  const whole = `cubematch.${prefix}`;
  const keys = new Set([...unsaved.keys()].map((key) => `cubematch.${key}`));
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // Storage is forbidden.
  }
  return [...keys].flatMap((key) => (key.startsWith(whole) ? key.slice(whole.length) : [])).sort();
}
