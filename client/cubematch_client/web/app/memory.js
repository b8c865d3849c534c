// What survives a reload. Where a browser forbids storage, the game goes on without it.

/** @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`cubematch.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`cubematch.${key}`, JSON.stringify(value));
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
