// Wires the page together: controls call actions, actions update the state, and the state is drawn.

import { watchAddress } from "./address.js";
import { playEffects } from "./game/effects.js";
import { followGames, keepRefreshingGames } from "./game/games.js";
import { addStylesheet, reloadOnce, retryLoad } from "./loading.js";
import { keepRetrying, tryUnknownTokens } from "./players/identity.js";
import { bindScreens, render } from "./render.js";
import { connect } from "./session.js";
import { onUpdate, state, update } from "./state.js";
import { fetchArt } from "./ui/art.js";
import { stayAwake, watchVisibility } from "./ui/awake.js";
import { all } from "./ui/dom.js";
import { bindFrame } from "./ui/frame.js";
import { watchTaps } from "./ui/taps.js";
import { loadEnglish, setLanguage } from "./words.js";

async function start() {
  const wanted = [state.choices.language, ...navigator.languages];
  const [outcome] = await Promise.all([
    setLanguage(wanted),
    loadEnglish(),
    fetchArt(),
    ensureStyles(),
  ]);
  if (outcome === "outdated" && reloadOnce()) return;
  watchTaps();
  watchVisibility();
  bindFrame();
  bindScreens();
  onUpdate(render);
  onUpdate(playEffects);
  onUpdate(stayAwake);
  onUpdate(followGames);
  onUpdate(tryUnknownTokens);
  connect();
  keepRetrying();
  keepRefreshingGames();
  watchAddress();
  addEventListener("resize", () => update({}));
}

/** A deferred script runs once the stylesheet has either loaded or failed. */
async function ensureStyles() {
  if (getComputedStyle(document.body).getPropertyValue("--paper")) return;
  const { href } = /** @type {HTMLLinkElement} */ (all("link[rel=stylesheet]")[0]);
  await retryLoad(() => addStylesheet(href));
}

start();
