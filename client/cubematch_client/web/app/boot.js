// Asks again for the page's script if that fails to load. The server puts this inside the page,
// since a node that lacks the script would lack this one too.

import { allowReload, retryLoad, runScript } from "./loading.js";

/** @param {Event} event */
function loadAgain({ target }) {
  if (target instanceof HTMLScriptElement && target.defer) retryLoad(() => runScript(target.src));
}

addEventListener("error", loadAgain, { capture: true });
// A reload that needs a tap before it can't become a loop.
addEventListener("click", allowReload, { capture: true });
