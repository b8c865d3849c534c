// The host's controls, which open from any of the party's screens, and a player's "Leave the party".

import { state, update } from "../state.js";
import { avatarOf } from "../ui/art.js";
import { askToConfirm } from "../ui/dialogs.js";
import { all, byId, inputById, onSubmit, onTap, setAria, setText } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { attempt, goTo, visit } from "../visit.js";
import { errorKey, keyOr, playerName, say } from "../words.js";
import { currentParty, isHost } from "./following.js";
import { leave } from "./playing.js";
import { isHouseBot, ownStanding } from "./standings.js";

/** @import { Party } from "../../library/party.js" */
/** @import { Level, PartyView, Standing } from "../../library/types.js" */
/** @import { Extra } from "../later.js" */
/** @import { State } from "../state.js" */

/** A screen this wide may be the one that the room is watching. */
const PROJECTOR = matchMedia("(min-width: 960px)");
const DOUBLE_TAP_MS = 500;

/** @type {Extra} */
export const controls = {
  bind() {
    byId("sound").before(byId("open-controls"));
    all("#menu .languages")[0].before(byId("menu-controls"), byId("leave-party"));
    onTap("#leave-party", () => attempt(leave()));
    onOneTap(".start-party", () => command((party) => party.start(), ""));
    onTap(".play-too", () => (PROJECTOR.matches ? update({ dialog: "playing-here" }) : playHere()));
    onTap("#play-here", playHere);
    onOneTap("#pause-party", () => command((party) => party.pause(!party.view.paused)));
    onOneTap("#lock-party", () => command((party) => party.lock(!party.view.locked)));
    onTap("#ask-end", askToEnd);
    onOneTap("[data-add]", ({ add }) =>
      command((party) => party.addBot(/** @type {Level} */ (add))),
    );
    onTap("[data-member]", ({ member }) => {
      const { name = "", generated } = standingOf(member) ?? {};
      inputById("member-new-name").value = generated ? "" : name;
      update({ chosen: member, dialog: "party-member" });
    });
    onTap("#ask-remove", () => askToRemove(state.chosen ?? ""));
    onSubmit("rename-member", () => {
      const name = inputById("member-new-name").value.trim();
      command((party) => party.rename(state.chosen ?? "", name), "controls");
    });
  },
  draw(state, screen) {
    const { party, view, notice } = state;
    const hosting = isHost(party);
    byId("open-controls").hidden = !hosting || Boolean(view);
    byId("menu-controls").hidden = !hosting;
    byId("leave-party").hidden =
      screen !== "party" || !ownStanding(party) || party?.phase === "over";
    // An open dialog hides the page's own notice.
    for (const line of all(".refusal")) setText(line, notice ? say(notice.key) : "");
    if (party && hosting) drawControls(state, party);
  },
};

/**
 * A double tap counts once, or it would add two bots, or open the door that it had just locked.
 * @param {string} selector
 * @param {(data: DOMStringMap) => void} action
 */
function onOneTap(selector, action) {
  /** @type {WeakMap<DOMStringMap, number>} */
  const lastTaps = new WeakMap();
  onTap(selector, (data, { timeStamp }) => {
    if (timeStamp - (lastTaps.get(data) ?? -Infinity) < DOUBLE_TAP_MS) return;
    lastTaps.set(data, timeStamp);
    action(data);
  });
}

function askToEnd() {
  askToConfirm({
    question: "party.end_question",
    detail: "party.end_more",
    yes: ["flag", "party.end_yes"],
    action: () => command((party) => party.end()),
  });
}

/** @param {string} id */
function askToRemove(id) {
  askToConfirm({
    question: "party.remove_question",
    blanks: { name: playerName(standingOf(id)) },
    detail: "party.remove_more",
    yes: ["stop", "friends.remove_yes"],
    action: () => command((party) => party.remove(id), "controls"),
  });
}

function playHere() {
  goTo(`party=${state.partyKey}`);
}

/** @param {(party: Party) => Promise<void>} ask @param {string} [dialog] To open once it is done. */
function command(ask, dialog) {
  if (!currentParty) return;
  const { signal } = visit;
  const done = ask(currentParty).then(() => {
    if (dialog !== undefined && !signal.aborted) update({ dialog, notice: undefined });
  });
  attempt(done, (code) => keyOr(`party.refused.${code}`, errorKey(code)));
}

/** @param {string} [id] */
function standingOf(id) {
  return state.party?.standings.find((each) => each.id === id);
}

/** @param {State} state @param {PartyView} party */
function drawControls({ page, dialog, chosen }, party) {
  const { phase, paused, locked, standings } = party;
  const over = phase === "over";
  all("#controls .start-party")[0].hidden = phase !== "waiting";
  byId("pause-party").hidden = phase !== "playing";
  byId("lock-party").hidden = byId("add-bots").hidden = byId("ask-end").hidden = over;
  setAria(byId("pause-party"), { pressed: Boolean(paused) });
  setAria(byId("lock-party"), { pressed: Boolean(locked) });
  byId("to-screen").hidden = page === "screen";
  byId("to-screen").dataset.go = `screen=${party.party}`;
  byId("to-playing").hidden = page !== "screen" || over;
  // By name, so that no result moves a row under the host's finger.
  const members = dialog === "controls" ? standings.filter(({ deleted }) => !deleted) : [];
  const rows = members.map(memberRow);
  rows.sort((a, b) => a.title.localeCompare(b.title) || a.key.localeCompare(b.key));
  drawRows(byId("member-list"), rows);
  const member = standingOf(chosen);
  byId("rename-member").hidden = isHouseBot(member);
  setText(byId("party-member-title"), playerName(member));
}

/** @param {Standing} standing */
function memberRow(standing) {
  const { id = "", state } = standing;
  return {
    key: id,
    picture: avatarOf(standing),
    title: playerName(standing),
    detail: say(keyOr(`party.states.${state}`, "party.states.ready")),
    tap: { member: id },
  };
}
