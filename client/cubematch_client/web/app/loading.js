// Fetches the page's own files. While a fleet is being upgraded only some nodes have them, and
// afterwards none has.

/** A proxy that is not sticky may send each try to another node. */
const TRIES = 8;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const RELOADED = "cubematch.reloaded";

/** The server answers, but is of another release than this page. */
export class Outdated extends Error {}

/** @param {string} address */
export function fetchText(address) {
  return fromAnyNode(address, async () => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  });
}

/** The bundler turns each `import()` into a call of this. @param {string} src */
export function runScript(src) {
  return fromAnyNode(src, () => attach("script", { src }));
}

/** @param {string} href */
export function addStylesheet(href) {
  return fromAnyNode(href, () => attach("link", { rel: "stylesheet", href }));
}

/**
 * Load something however long that takes, with a new page if this one is outdated.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {Promise<T | undefined>} Nothing, once it is no longer wanted.
 */
export async function retryLoad(load, isWanted = () => true) {
  for (let pause = FIRST_PAUSE_MS; isWanted(); pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await load();
    } catch (error) {
      if (error instanceof Outdated && isWanted()) reloadOnce();
    }
    await new Promise((go) => setTimeout(go, pause));
  }
}

/**
 * The address keeps the player's place. No second reload follows until `allowReload`.
 * @returns {boolean} Whether the page is going.
 */
export function reloadOnce() {
  try {
    if (sessionStorage.getItem(RELOADED)) return false;
    localStorage.setItem(RELOADED, "yes");
    localStorage.removeItem(RELOADED);
    sessionStorage.setItem(RELOADED, "yes");
  } catch {
    // Without storage, a reload would lose the player's token, and could not be counted.
    return false;
  }
  location.reload();
  return true;
}

export function allowReload() {
  try {
    sessionStorage.removeItem(RELOADED);
  } catch {
    // Storage is forbidden.
  }
}

/** @template T @param {string} address @param {() => Promise<T>} attempt */
async function fromAnyNode(address, attempt) {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries < TRIES) continue;
      // An element doesn't say why it failed, and a reload with no server would lose the page.
      const { status } = await fetch(address, { method: "HEAD" });
      throw status === 404 ? new Outdated(address) : error;
    }
  }
}

/** @param {string} tag @param {Record<string, string>} properties @returns {Promise<unknown>} */
function attach(tag, properties) {
  const element = Object.assign(document.createElement(tag), properties);
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => {
      element.remove();
      reject(new Error(`A ${tag} did not load.`));
    };
    document.head.append(element);
  });
}
