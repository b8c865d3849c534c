// A player's page in a party: the form to join it, and between games, what comes next.

import { grouped } from "../codes.js";
import { throwConfetti } from "../game/motion.js";
import { noteIntroduced, pickPicture } from "../players/identity.js";
import { CHARACTERS, drawNameField, drawPicker, saveName } from "../players/picker.js";
import { state } from "../state.js";
import { secondsBetween } from "../time.js";
import { avatarOf, drawPicture } from "../ui/art.js";
import { all, byId, onSubmit, onTap, setText } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { play } from "../ui/sounds.js";
import { attempt, goTo, visit } from "../visit.js";
import { dotted, errorKey, playerName, say } from "../words.js";
import { isHost, showParty } from "./following.js";
import { hasJoined, join, joinedBefore, openParty, playPractice } from "./playing.js";
import { isOnPodium, prizeOf } from "./podium.js";
import { clockName, drawPips, LAST_SECONDS, stageName } from "./progress.js";
import { ownStanding, standingRow, WIN_POINTS } from "./standings.js";

/** @import { PartyView, Standing } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */
/** @import { State } from "../state.js" */

/** The list shows this many leaders, and the player. */
const LEADERS_LISTED = 10;
/** These steps can take minutes, so the page offers a game against a bot. */
const LONG_WAITS = ["bye", "late", "too_late", "others"];

/** The party whose end has had its confetti. */
let celebrated = "";

/** @type {Screen} */
export const player = {
  id: "party",
  async open(signal) {
    const party = await openParty(state.partyKey ?? "", signal);
    const { results_key } = party.view;
    if (signal.aborted) return;
    if (results_key && !party.standing) return goTo(`results=${results_key}`, "replaceState");
    // A player who is missing from the standings was probably removed. The refusal tells them so.
    if (!party.standing && joinedBefore(party.code) && !isHost(party.view)) await join(party.code);
    showParty(party, signal);
    if (party.standing && !results_key && !hasJoined(party)) await join(party.code);
  },
  ready: ({ party }) => party,
  bind() {
    onSubmit("party-entry", () => attempt(saveAndJoin(), refusalKey));
    onTap("#come-back", () => attempt(join(state.partyKey ?? "")));
    onTap("#practice", () => attempt(playPractice()));
  },
  draw(state) {
    const { party } = state;
    if (!party) return;
    const own = ownStanding(party);
    byId("party-entry").hidden = Boolean(own);
    byId("coming").hidden = byId("party-standings").hidden = !own;
    drawPicture(byId("party-heading"), own ? avatarOf(own, "me") : "balloons");
    setText(all("#party-heading bdi")[0], own ? playerName(own) : say("party.join"));
    if (!own) return drawEntry(state, party);
    drawComing(state, party, own);
    drawRows(byId("party-standings"), playerRows(party));
  },
};

/** Before the start, a host who plays needs to see who has come. @param {PartyView} party */
function playerRows(party) {
  const { phase, standings } = party;
  if (phase !== "waiting") {
    return standings.map(standingRow).filter((row, index) => index < LEADERS_LISTED || row.own);
  }
  return (isHost(party) ? standings : []).map((standing, index) => ({
    ...standingRow(standing, index),
    title: playerName(standing),
    detail: say("party.states.ready"),
    figure: "",
  }));
}

/** The name and the picture are saved first, since the party copies them when the player joins. */
async function saveAndJoin() {
  const { signal } = visit;
  const { party, player, picking = player?.picture } = state;
  if (!party || !(await saveName("party-name"))) return;
  if (picking === undefined) await pickPicture(rarestPicture(party));
  noteIntroduced();
  if (!signal.aborted) await join(party.party);
}

/** @param {string} code */
function refusalKey(code) {
  return code === "wrong_phase" ? "party.over" : errorKey(code);
}

/** For a player who picks no picture, so that the big screen shows few alike. @param {PartyView} party */
function rarestPicture({ standings }) {
  /** @param {number} character */
  const uses = (character) => standings.filter(({ picture }) => picture === character).length;
  const first = Math.floor(Math.random() * CHARACTERS);
  const characters = Array.from({ length: CHARACTERS }, (_, n) => (first + n) % CHARACTERS);
  return characters.sort((a, b) => uses(a) - uses(b))[0];
}

/** @param {State} state @param {PartyView} party */
function drawEntry(state, { locked }) {
  drawPicker(byId("party-pictures"), state);
  drawNameField("party-name", state);
  byId("party-locked").hidden = !locked;
}

/** @param {State} state @param {PartyView} party @param {Standing} own */
function drawComing({ now }, party, own) {
  const { step, present, next, figure = "", count = 0 } = whatComes(party, own, now);
  const waiting = party.phase === "waiting";
  const starting = waiting && isHost(party);
  byId("coming").dataset.step = step;
  drawPicture(byId("coming-now"), present);
  drawPicture(byId("coming-next"), next);
  setText(byId("coming-figure"), figure);
  const words = say(`party.coming.${starting ? "yours" : step}`, { count, place: own.place });
  setText(byId("coming-words"), words);
  byId("practice").hidden = !LONG_WAITS.includes(step);
  byId("come-back").hidden = step !== "away";
  all("#coming .start-party")[0].hidden = byId("show-door").hidden = !starting;
  byId("show-door").dataset.go = `screen=${party.party}`;
  byId("see-results").hidden = !party.results_key;
  byId("see-results").dataset.go = `results=${party.results_key}`;
  byId("party-rounds").hidden = byId("party-stage").hidden = step === "over";
  drawPips(byId("party-rounds"), party);
  const players = say("party.players", { count: party.standings.length });
  setText(byId("party-stage"), dotted(stageName(party), players, waiting && grouped(party.party)));
  if (step !== "over" || celebrated === party.party || !own.played) return;
  celebrated = party.party;
  play("won");
  throwConfetti();
}

/**
 * What the player waits for, as a picture of the present and one of what follows.
 * @param {PartyView} party
 * @param {Standing} own
 * @param {number} now
 * @returns {{step: string, present: string, next: string, figure?: string, count?: number}}
 */
function whatComes({ phase, format, paused, starts, ends, ...party }, own, now) {
  if (phase === "over") {
    if (!own.played && !own.points) return { step: "unplayed", present: "heart", next: "heart" };
    // Only a place on the podium is shown large.
    const figure = isOnPodium(own) ? String(own.place) : "";
    return { step: "over", present: prizeOf(own), next: prizeOf(own), figure };
  }
  if (own.state === "away") return { step: "away", present: "asleep", next: "finger" };
  if (phase === "waiting") return { step: "start", present: "hourglass", next: "cube" };
  if (paused) return { step: "paused", present: "pause", next: "cube" };
  if (starts) {
    const figure = String(secondsBetween(now, starts));
    return { step: "countdown", present: "hourglass", next: "cube", figure };
  }
  if (own.state === "playing") return { step: "countdown", present: "hourglass", next: "cube" };
  if (!ends) return { step: "alone", present: "hourglass", next: "friend" };
  const seconds = secondsBetween(now, ends);
  const last =
    format === "arena" ? seconds <= LAST_SECONDS : party.round === Number(party.rounds) - 1;
  const wait = { present: "hourglass", next: last ? "cup" : "cube", figure: clockName(seconds) };
  // An arena's clock would read as the wait for the next game, which is only seconds.
  if (format === "arena" && !last) return { ...wait, step: "pairing", figure: "" };
  if (format === "arena") return { ...wait, step: "ending" };
  if (own.state === "sitting_out")
    return { ...wait, step: "bye", present: "star", figure: `+${WIN_POINTS}` };
  const index = party.standings.indexOf(own);
  if (!party.games.some(({ players }) => players.includes(index))) {
    return { ...wait, step: last ? "too_late" : "late" };
  }
  const count = party.games.filter(({ result }) => !result).length;
  return { ...wait, step: count ? "others" : "countdown", count };
}
