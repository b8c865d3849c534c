// The form for a new party, and the lists of the player's unfinished and past parties.

import { savePlayer } from "../players/roster.js";
import { partyAddress } from "../screens/unfinished.js";
import { client, isUnsupported } from "../session.js";
import { state, update } from "../state.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { attempt, goTo, visit } from "../visit.js";
import { dotted, say, timeName } from "../words.js";

/** @import { PartyOptions, PartySummary } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */
/** @import { Choices } from "../state.js" */

/** A second tap must not make a second party. */
let creating = false;

/** @type {Screen} */
export const hosting = {
  id: "parties",
  async open(signal) {
    const parties = await client.parties().catch((error) => {
      if (!isUnsupported(error)) throw error;
      return [];
    });
    if (!signal.aborted) update({ parties });
  },
  ready: ({ parties }) => parties,
  bind: () => onTap("#host-party", host),
  draw({ parties = [], choices }) {
    const { format, mode, rounds = 1, minutes = 0 } = chosenParty(choices);
    for (const option of all("[data-format]")) option.hidden = option.dataset.format !== format;
    byId("party-points-note").hidden = mode !== "points";
    setText(byId("party-length"), say("party.length", { minutes: rounds * minutes }));
    drawRows(byId("open-parties"), parties.filter(({ phase }) => phase !== "over").map(partyRow));
    drawRows(byId("past-parties"), parties.filter(({ results_key }) => results_key).map(partyRow));
  },
};

/** @param {Choices} choices @returns {PartyOptions} */
function chosenParty({ format, mode, rounds, roundMinutes, arenaMinutes, partyPace }) {
  const rules = { format, mode, turn_seconds: Number(partyPace) };
  if (format === "arena") return { ...rules, minutes: Number(arenaMinutes) };
  return { ...rules, rounds: Number(rounds), minutes: Number(roundMinutes) };
}

async function host() {
  if (creating) return;
  creating = true;
  const { signal } = visit;
  const made = client.createParty(chosenParty(state.choices)).then(({ code }) => {
    savePlayer(client.token, { blank: false });
    if (!signal.aborted) goTo(`screen=${code}`);
  });
  await attempt(made);
  creating = false;
}

/** @param {PartySummary} party */
function partyRow(party) {
  const { format, created, players: count, results_key } = party;
  return {
    key: party.party,
    picture: results_key ? "cup" : "balloons",
    title: say(results_key ? `party.${format}` : "party.back"),
    detail: dotted(say("party.players", { count }), timeName(created)),
    tap: { go: results_key ? `results=${results_key}` : partyAddress(party) },
    own: !results_key,
  };
}
