// The big screen: a party as the whole room sees it. It draws only the party's frames, which hold no board.

import { throwConfetti } from "../game/motion.js";
import { state } from "../state.js";
import { secondsBetween } from "../time.js";
import { drawPicture } from "../ui/art.js";
import { byId, onTap, part, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { dotted, say } from "../words.js";
import { showParty } from "./following.js";
import { drawDoor, drawGathering } from "./gathering.js";
import { drawPairings, drawStandings } from "./lists.js";
import { openParty } from "./playing.js";
import { drawPodium, isOnPodium, offPodium } from "./podium.js";
import { clockName, drawPips, LAST_SECONDS, stageName } from "./progress.js";
import { drawSpotlights, isInSpotlight, revealedStandings } from "./reveals.js";

/** @import { PartyView } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */

/** These stay at the top of the standings, while the rest turn their pages. */
const LEADERS = 3;
/** When the winner's step has risen, in podium.css. */
const FANFARE_MS = 2400;

/** @type {Screen} */
export const bigScreen = {
  id: "screen",
  open: async (signal) => showParty(await openParty(state.partyKey ?? "", signal), signal),
  ready: ({ party }) => party,
  bind() {
    byId("sound").before(byId("full-screen"));
    onTap("#full-screen", () =>
      document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen(),
    );
  },
  clear() {
    byId("full-screen").hidden = true;
  },
  draw({ party, now }, before, arriving) {
    if (!party) return;
    // The last game's reveal comes before the podium.
    const revealing = party.games.some((game) => isInSpotlight(game, now));
    const phase = party.phase === "over" && revealing ? "playing" : party.phase;
    if (phase === "over" && !arriving && byId("screen").dataset.phase !== "over") celebrate();
    byId("screen").dataset.phase = phase;
    byId("full-screen").hidden = !document.fullscreenEnabled;
    drawTitle(party, phase);
    drawClock(party, now);
    drawDoor(party, phase);
    byId("gathering").hidden = phase !== "waiting";
    byId("screen-games").hidden = phase !== "playing";
    byId("screen-standings").hidden = phase === "waiting";
    byId("screen-results").hidden = phase !== "over";
    byId("screen-results").dataset.go = `results=${party.results_key}`;
    drawPodium(byId("screen-podium"), phase === "over" ? party.standings : []);
    if (phase === "waiting") return drawGathering(party, before.party);
    if (phase === "over") drawStandings(offPodium(party.standings), 0, now);
    else drawStandings(revealedStandings(party, now), LEADERS, now);
    drawPairings(party, now);
    drawSpotlights(byId("spotlights"), party, now);
  },
};

function celebrate() {
  play("line");
  setTimeout(() => {
    if (byId("screen").hidden) return;
    play("won");
    for (let handful = 0; handful < 3; handful++) throwConfetti();
  }, FANFARE_MS);
}

/** @param {PartyView} party @param {string} phase */
function drawTitle(party, phase) {
  const { standings } = party;
  const players = say("party.players", { count: standings.length });
  const over = say(standings.some(isOnPodium) ? "party.bravo" : "party.over");
  const title = { waiting: say("party.join"), over }[phase];
  setText(byId("screen-title"), title ?? stageName(party));
  byId("screen-about").hidden = phase !== "waiting";
  setText(byId("screen-about"), dotted(stageName(party), players));
  drawPips(byId("screen-rounds"), party);
  byId("screen-rounds").hidden = phase !== "playing";
}

/** @param {PartyView} party @param {number} now */
function drawClock({ phase, paused, starts, ends }, now) {
  const seconds = secondsBetween(now, starts ?? ends ?? 0);
  const clock = byId("screen-clock");
  const [picture, words] = paused
    ? ["pause", say("party.paused")]
    : starts
      ? ["cube", say("party.next_in", { seconds })]
      : ["hourglass", ends ? clockName(seconds) : say("party.waiting")];
  clock.hidden = phase !== "playing";
  clock.className = !ends ? "worded" : seconds <= LAST_SECONDS ? "short" : "";
  drawPicture(clock, picture);
  setText(part(clock, "time"), words);
}
