// The party on show, and how its frames and its clock openParty the state. Nothing here draws.

import { savePlayer } from "../players/roster.js";
import { client } from "../session.js";
import { state, update } from "../state.js";
import { showProblem } from "../visit.js";

/** @import { Party } from "../../library/party.js" */
/** @import { PartyView } from "../../library/types.js" */

const TICK_MS = 500;

/** The party on show. @type {Party | undefined} */
export let currentParty;

/** Keep the state up to date until the player goes elsewhere. @param {Party} party @param {AbortSignal} signal */
export function showParty(party, signal) {
  if (signal.aborted) return;
  currentParty = party;
  const show = () => update({ party: party.view, now: client.now() });
  const ticking = setInterval(() => update({ now: client.now() }), TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));
  party.addEventListener("change", show, { signal });
  party.addEventListener("gone", ({ detail }) => detail && showProblem(detail), { signal });
  show();
  if (isHost(party.view)) savePlayer(client.token, { inParty: true });
}

/** @param {PartyView} [party] */
export function isHost(party) {
  return Boolean(party?.host) && party?.host === state.player?.id;
}
