// Screens that are fetched when first wanted, so that the first screen doesn't wait for them.

import { Outdated, retryLoad } from "./loading.js";
import { update } from "./state.js";
import { fillPictures } from "./ui/art.js";
import { bindDialogs } from "./ui/dialogs.js";
import { byId } from "./ui/dom.js";
import { loadLaterWords } from "./words.js";

/** @import { Screen } from "./render.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Extra Controls that are added to other screens.
 * @property {() => void} bind Puts them in their places, and says what they do.
 * @property {(state: State, screen: string) => void} draw Runs at every render.
 */

/**
 * @typedef {object} Part What a module of such screens exports as `later`.
 * @property {Screen[]} [screens]
 * @property {Extra[]} [additions]
 * @property {string} markup Their sections and dialogs.
 * @property {string} [styles]
 */

/** @typedef {() => Promise<{later: Part}>} Load */

/** The screens that have arrived, by id. @type {Map<string, Screen>} */
export const loadedScreens = new Map();
/** The extras that have arrived. @type {Extra[]} */
export const extras = [];
/** @type {Set<Load>} */
const requested = new Set();

/** Fetch some screens, put them in the page, and draw again. @param {Load} load @param {() => boolean} isWanted */
export async function fetchScreens(load, isWanted) {
  if (requested.has(load)) return;
  requested.add(load);
  const module = await retryLoad(() => withWords(load), isWanted);
  requested.delete(load);
  if (module) install(module.later);
}

/** Fetch what only adds to a screen, which is never worth a reload. @param {Load} load */
export function fetchExtras(load) {
  if (requested.has(load)) return;
  requested.add(load);
  const fetchOnce = () =>
    withWords(load).catch((error) =>
      error instanceof Outdated ? undefined : Promise.reject(error),
    );
  retryLoad(fetchOnce).then((module) => module && install(module.later));
}

/** @param {Load} load */
async function withWords(load) {
  const [module] = await Promise.all([load(), loadLaterWords()]);
  return module;
}

/** @param {Part} part */
function install({ screens = [], additions = [], markup, styles }) {
  if (styles) {
    // The page's policy allows no `<style>`.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  }
  const content = document.createRange().createContextualFragment(markup);
  fillPictures(content);
  bindDialogs(content);
  byId("notice").before(content);
  for (const screen of screens) {
    screen.bind?.();
    loadedScreens.set(screen.id, screen);
  }
  for (const extra of additions) extra.bind();
  extras.push(...additions);
  update({});
}
