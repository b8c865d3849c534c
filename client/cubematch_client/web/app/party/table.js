// What a party adds to its games: the clock, as a bar that runs down, and "Next" after a reveal.

import { onUpdate, showNotice, state, update } from "../state.js";
import { secondsBetween } from "../time.js";
import { byId, onTap, part, setAria, setText } from "../ui/dom.js";
import { revisit } from "../visit.js";
import { say } from "../words.js";
import { isPractice, steerPlayer } from "./playing.js";
import { clockName, LAST_SECONDS } from "./progress.js";
import { DRAW_POINTS, WIN_POINTS } from "./standings.js";

/** @import { Extra } from "../later.js" */
/** @import { State } from "../state.js" */

/** @type {Extra} */
export const table = {
  bind() {
    byId("again").before(byId("party-on"));
    byId("countdown").before(byId("party-break"));
    onTap("#party-on", revisit);
    // After the update, since both of these can start another.
    onUpdate((after, before) =>
      queueMicrotask(() => {
        announcePause(after, before);
        steerPlayer(state);
      }),
    );
  },
  draw({ party, view, scene, now }) {
    const seated = party && view;
    document.body.classList.toggle("in-party", Boolean(seated));
    byId("party-time").hidden = !seated || !party.ends || Boolean(view.phase === "over");
    byId("party-on").hidden = !seated || view.phase !== "over" || scene?.beat !== "verdict";
    byId("party-break").hidden = !seated || !party.paused;
    if (!seated) return;
    const seconds = secondsBetween(now, party.ends ?? 0);
    byId("party-time").style.setProperty("--left", String(seconds / (60 * party.minutes)));
    byId("party-time").classList.toggle("short", seconds <= LAST_SECONDS);
    setAria(byId("party-time"), { label: say("party.left", { time: clockName(seconds) }) });
    const { winner } = view.result ?? {};
    const points =
      winner === view.seat ? `+${WIN_POINTS}` : winner === undefined ? `+${DRAW_POINTS}` : "";
    setText(part(byId("party-on"), "gain"), isPractice(view, party) ? "" : points);
  },
};

/** @param {State} state @param {State} before */
function announcePause({ party, view, notice }, before) {
  if (view && party?.paused && before.party && !before.party.paused)
    showNotice("party.timers_stop");
  if (!party?.paused && notice?.key === "party.timers_stop") update({ notice: undefined });
}
