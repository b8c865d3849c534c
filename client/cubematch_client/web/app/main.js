// Wires the page together: controls call actions, actions update the state, and the state is drawn.

import { watchAddress } from "./address.js";
import { fetchArt } from "./art.js";
import { stayAwake, watchVisibility } from "./awake.js";
import { all } from "./dom.js";
import { react } from "./effects.js";
import { bindFrame } from "./frame.js";
import { followGames } from "./games.js";
import { keepRetrying, tryUnknownTokens } from "./identity.js";
import { addStylesheet, insist, reloadOnce } from "./loading.js";
import { bindScreens, render } from "./render.js";
import { connect } from "./session.js";
import { onUpdate, state, update } from "./state.js";
import { watchTaps } from "./taps.js";
import { learnEnglish, speak } from "./words.js";

async function start() {
  const wanted = [state.choices.language, ...navigator.languages];
  const [outcome] = await Promise.all([speak(wanted), learnEnglish(), fetchArt(), ensureStyles()]);
  if (outcome === "outdated" && reloadOnce()) return;
  watchTaps();
  watchVisibility();
  bindFrame();
  bindScreens();
  onUpdate(render);
  onUpdate(react);
  onUpdate(stayAwake);
  onUpdate(followGames);
  onUpdate(tryUnknownTokens);
  connect();
  keepRetrying();
  watchAddress();
  addEventListener("resize", () => update({}));
}

/** A deferred script runs once the stylesheet has either loaded or failed. */
async function ensureStyles() {
  if (getComputedStyle(document.body).getPropertyValue("--paper")) return;
  const { href } = /** @type {HTMLLinkElement} */ (all("link[rel=stylesheet]")[0]);
  await insist(() => addStylesheet(href));
}

start();
