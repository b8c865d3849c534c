// A party as the whole room sees it. It draws only the party's frames, which hold no board.

import { grouped } from "../codes.js";
import { throwConfetti } from "../game/motion.js";
import { state } from "../state.js";
import { secondsBetween } from "../time.js";
import { drawPicture } from "../ui/art.js";
import { all, byId, children, keyedChildren, onTap, part, setAria, setText } from "../ui/dom.js";
import { drawQr, LOCAL_ONLY, siteAddress } from "../ui/share.js";
import { play } from "../ui/sounds.js";
import { dotted, say } from "../words.js";
import { isHost, showParty } from "./following.js";
import { drawBadge, drawPips, drawPodium, isOnPodium, offPodium } from "./pieces.js";
import { reach } from "./playing.js";
import { drawSpotlights, isLit, isTold, toldStandings } from "./reveals.js";
import { clockName, keyOf, LAST_SECONDS, pointsOf, stageName, WIN } from "./wording.js";

/** @import { PartyGame, PartyView, Standing } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */

/** No more fit at a size that the back row can read. Longer lists turn their pages. */
const MOST_GATHERED = 40;
const MOST_STANDINGS = 10;
/** How many games each layout of lists.css holds, alone and above a reveal. */
const LAYOUTS = Object.entries({ one: 1, few: 4, some: 8, many: 18 });
const LAYOUTS_ABOVE_A_REVEAL = Object.entries({ few: 2, many: 9 });
/** These stay, while the rest of the standings turn. */
const LEADERS = 3;
const PAGE_MS = 6000;
/** The winner comes up last, as podium.css has it. */
const FANFARE_MS = 2400;

/** @type {Screen} */
export const bigScreen = {
  id: "screen",
  open: async (signal) => showParty(await reach(state.partyKey ?? "", signal), signal),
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
    const revealing = party.games.some((game) => isLit(game, now));
    const phase = party.phase === "over" && revealing ? "playing" : party.phase;
    if (phase === "over" && !arriving && byId("screen").dataset.phase !== "over") celebrate();
    byId("screen").dataset.phase = phase;
    byId("full-screen").hidden = !document.fullscreenEnabled;
    drawTop(party, phase, now);
    drawDoor(party, phase);
    byId("gathering").hidden = phase !== "waiting";
    byId("arena").hidden = phase !== "playing";
    byId("screen-standings").hidden = phase === "waiting";
    byId("screen-results").hidden = phase !== "over";
    byId("screen-results").dataset.go = `results=${party.results_key}`;
    drawPodium(byId("screen-podium"), phase === "over" ? party.standings : []);
    if (phase === "waiting") return drawGathering(party, before.party);
    if (phase === "over") drawStandings(offPodium(party.standings), 0, now);
    else drawStandings(toldStandings(party, now), LEADERS, now);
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

/** @template Item @param {Item[]} items @param {number} size @param {number} now */
function pageOf(items, size, now) {
  const pages = Math.ceil(items.length / size);
  const start = pages > 1 ? (Math.floor(now / PAGE_MS) % pages) * size : 0;
  // The last page is as full as the others.
  return items.slice(Math.max(0, Math.min(start, items.length - size))).slice(0, size);
}

/** @param {PartyView} party @param {string} phase @param {number} now */
function drawTop(party, phase, now) {
  const { standings, paused, starts, ends } = party;
  const players = say("party.players", { count: standings.length });
  const over = say(standings.some(isOnPodium) ? "party.bravo" : "party.over");
  const title = { waiting: say("party.join"), over }[phase];
  setText(byId("screen-title"), title ?? stageName(party));
  byId("screen-about").hidden = phase !== "waiting";
  setText(byId("screen-about"), dotted(stageName(party), players));
  drawPips(byId("screen-rounds"), party);
  byId("screen-rounds").hidden = phase !== "playing";
  const seconds = secondsBetween(now, starts ?? ends ?? 0);
  const clock = byId("screen-clock");
  const [picture, words] = paused
    ? ["pause", say("party.paused")]
    : starts
      ? ["cube", say("party.next_in", { seconds })]
      : ["hourglass", ends ? clockName(seconds) : say("party.waiting")];
  clock.hidden = party.phase !== "playing";
  clock.className = !ends ? "worded" : seconds <= LAST_SECONDS ? "short" : "";
  drawPicture(clock, picture);
  setText(part(clock, "time"), words);
}

/** The way in, and at the end, the way to the results. @param {PartyView} party @param {string} phase */
function drawDoor({ party: code, results_key, locked, host }, phase) {
  const over = phase === "over";
  const link = `${siteAddress()}#${over ? `results=${results_key}` : `party=${code}`}`;
  const door = byId("door");
  if (door.dataset.link !== link) drawQr(byId("door-qr"), link);
  door.dataset.link = link;
  door.classList.toggle("locked", Boolean(locked) && !over);
  byId("door-code").hidden = over;
  setText(byId("door-code"), grouped(code));
  setAria(byId("door-code"), { label: say("party.code", { code: [...code].join(" ") }) });
  const address = siteAddress().replace(/^https:\/\/|\/$/g, "");
  const way = say(LOCAL_ONLY ? "invite.local" : "party.way_in", { address });
  byId("door-note").hidden = phase !== "waiting";
  setText(byId("door-note"), host ? way : `${way} ${say("party.outside")}`);
}

/** @param {PartyView} party @param {PartyView} [before] */
function drawGathering(party, before) {
  const { standings } = party;
  const players = standings.map((each, index) => ({ ...each, id: keyOf(each, index) }));
  // Whoever has just come is looking for their name.
  const shown = players.slice(-MOST_GATHERED);
  const list = byId("gathered");
  list.dataset.size = shown.length <= 6 ? "few" : shown.length <= 20 ? "some" : "many";
  const keys = shown.map(({ id }) => id);
  keyedChildren(list, "li", keys).forEach((item, index) => {
    drawBadge(item, shown[index]);
  });
  byId("nobody-yet").hidden = shown.length > 0;
  all("#gathering .actions")[0].hidden = !isHost(party);
  if (before && standings.length > before.standings.length) play("pick");
}

/** @param {Standing[]} standings @param {number} leaders @param {number} now */
function drawStandings(standings, leaders, now) {
  const keyed = standings.map((each, index) => ({ ...each, id: keyOf(each, index) }));
  const page = pageOf(keyed.slice(leaders), MOST_STANDINGS - leaders, now);
  const shown = [...keyed.slice(0, leaders), ...page];
  const list = byId("screen-standings");
  list.dataset.size = shown.length <= 6 ? "few" : "many";
  const keys = shown.map(({ id }) => id);
  keyedChildren(list, "li", keys).forEach((item, index) => {
    const standing = shown[index];
    item.classList.toggle("after-gap", index === leaders && index > 0 && standing !== keyed[index]);
    item.dataset.place = isOnPodium(standing) ? String(standing.place) : "";
    setText(part(item, "place"), String(standing.place));
    drawBadge(part(item, "player"), standing);
    setText(part(item, "points"), String(standing.points));
  });
}

/** @param {PartyView} party @param {number} now */
function drawPairings({ format, games, standings }, now) {
  const current = games.filter((game) => format !== "arena" || !game.result || isLit(game, now));
  const sittingOut = standings.filter(({ state }) => state === "sitting_out");
  const every = [...current, ...sittingOut];
  const layouts = games.some((game) => isLit(game, now)) ? LAYOUTS_ABOVE_A_REVEAL : LAYOUTS;
  const [size, most] = layouts.find(([, most]) => every.length <= most) ?? layouts.slice(-1)[0];
  const shown = pageOf(every, most, now);
  const list = byId("pairings");
  list.dataset.size = size;
  const keys = shown.map((each) => ("number" in each ? String(each.number) : `bye ${each.name}`));
  keyedChildren(list, "li", keys).forEach((item, index) => {
    const each = shown[index];
    if ("number" in each) drawPairing(item, each, standings, now);
    else drawBye(item, each);
  });
}

/** @param {HTMLElement} item @param {Standing} standing */
function drawBye(item, standing) {
  const [badge, note] = children(item, "span", 2);
  drawBadge(badge, standing);
  setText(part(badge, "gain"), `+${WIN}`);
  note.className = "bye";
  setText(note, say("party.sits_out"));
}

/** @param {HTMLElement} item @param {PartyGame} game @param {Standing[]} standings @param {number} now */
function drawPairing(item, game, standings, now) {
  const result = isTold(game, now) ? game.result : undefined;
  children(item, "span", 2).forEach((badge, seat) => {
    const points = result && pointsOf(result, seat);
    drawBadge(badge, standings[game.players[seat]]);
    setText(part(badge, "gain"), points ? `+${points}` : "");
    badge.classList.toggle("won", points === WIN);
  });
  item.className = result ? "finished" : "";
}
