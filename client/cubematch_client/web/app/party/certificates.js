// A certificate to print for each player. Off the podium it names no place, only what they did.

import { drawPicture, fillPictures } from "../ui/art.js";
import { all, byId, children, part, setText } from "../ui/dom.js";
import { dotted, localeName, say } from "../words.js";
import { isOnPodium, prizeOf } from "./podium.js";
import { drawBadge } from "./standings.js";

/** @import { PartyResults, Standing } from "../../library/types.js" */

/** A longer name is written smaller, so that it is not cut short. */
const LONG_NAME = 20;

/** @param {HTMLElement} holder @param {Standing[]} players @param {PartyResults} results */
export function drawCertificates(holder, players, { ended }) {
  const day = new Date(ended).toLocaleDateString(localeName(), { dateStyle: "long" });
  children(holder, "div", players.length).forEach((sheet, index) => {
    if (!sheet.firstChild) {
      sheet.append(
        /** @type {HTMLTemplateElement} */ (byId("certificate")).content.cloneNode(true),
      );
      fillPictures(sheet);
    }
    const standing = players[index];
    const place = isOnPodium(standing) ? standing.place : 0;
    sheet.className = standing.name.length > LONG_NAME ? "certificate long" : "certificate";
    sheet.dataset.place = String(place);
    setText(all("h3", sheet)[0], say("results.certificate"));
    drawBadge(part(sheet, "holder"), standing);
    const prize = part(sheet, "prize");
    drawPicture(prize, prizeOf(standing));
    setText(part(prize, "words"), say(`results.places.${place}`));
    setText(part(sheet, "tally"), tallyOf(standing));
    setText(part(sheet, "day"), day);
    setText(part(sheet, "signature"), say("results.signature"));
  });
}

/** Games, lines and points. A count of zero is left out. @param {Standing} standing */
function tallyOf({ played, lines, points }) {
  return dotted(
    played && say("leaders.games", { count: played }),
    lines && say("party.lines", { count: lines }),
    points && say("party.points", { count: points }),
  );
}
