// The podium, on the big screen and in the results.

import { drawPicture } from "../ui/art.js";
import { children, part, setText } from "../ui/dom.js";
import { say } from "../words.js";
import { drawBadge } from "./standings.js";

/** @import { Standing } from "../../library/types.js" */

const PLACES = [1, 2, 3];
/** A step names this many players who tie, and counts the rest. */
const MOST_ON_A_STEP = 4;

/** A place in the first three needs at least one point. @param {Standing} standing */
export function isOnPodium({ place, points }) {
  return PLACES.includes(place) && points > 0;
}

/** The picture of a player's prize. @param {Standing} standing */
export function prizeOf(standing) {
  if (!isOnPodium(standing)) return "star";
  return standing.place === 1 ? "cup" : "medal";
}

/** The players whom the podium does not name. @param {Standing[]} standings */
export function offPodium(standings) {
  const named = PLACES.flatMap((place) => tiedAt(place, standings).slice(0, MOST_ON_A_STEP));
  return standings.filter((each) => !named.includes(each));
}

/** @param {number} place @param {Standing[]} standings */
function tiedAt(place, standings) {
  return standings.filter((each) => isOnPodium(each) && each.place === place);
}

/** @param {HTMLElement} podium @param {Standing[]} standings */
export function drawPodium(podium, standings) {
  podium.hidden = !standings.some(isOnPodium);
  children(podium, "li", PLACES.length).forEach((step, index) => {
    const tied = tiedAt(PLACES[index], standings);
    const shown = tied.slice(0, MOST_ON_A_STEP);
    step.hidden = !tied.length;
    step.dataset.tied = String(shown.length);
    if (!index) drawPicture(part(step, "crown"), "crown");
    children(part(step, "winners"), "span", shown.length).forEach((badge, at) => {
      drawBadge(badge, shown[at]);
    });
    const count = tied.length - shown.length;
    setText(part(step, "more"), count ? say("party.more_tied", { count }) : "");
    const block = part(step, "block");
    setText(part(block, "place"), String(PLACES[index]));
    setText(part(block, "points"), say("party.points", { count: tied[0]?.points ?? 0 }));
  });
}
