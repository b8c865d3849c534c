// Wires the page together: controls call actions, actions update the state, and the state is drawn.

import { watchAddress } from "./address.js";
import { fetchArt } from "./art.js";
import { all } from "./dom.js";
import { react } from "./effects.js";
import { bindFrame } from "./frame.js";
import { addStylesheet, insist, reloadOnce } from "./loading.js";
import { bindScreens, render } from "./render.js";
import { connect } from "./session.js";
import { onUpdate, state } from "./state.js";
import { learnEnglish, speak } from "./words.js";

async function start() {
  const wanted = [state.choices.language, ...navigator.languages];
  const [outcome] = await Promise.all([speak(wanted), learnEnglish(), fetchArt(), ensureStyles()]);
  if (outcome === "outdated" && reloadOnce()) return;
  bindFrame();
  bindScreens();
  onUpdate(render);
  onUpdate(react);
  connect();
  watchAddress();
}

/** A deferred script runs once the stylesheet has either loaded or failed. */
async function ensureStyles() {
  if (getComputedStyle(document.body).getPropertyValue("--paper")) return;
  const { href } = /** @type {HTMLLinkElement} */ (all("link[rel=stylesheet]")[0]);
  await insist(() => addStylesheet(href));
}

start();
