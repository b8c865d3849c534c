// The screens that say one thing: wait a moment, there is no game here, is this you, or who are you?

import { acceptArrival, retryLost, startAfresh } from "../players/identity.js";
import { othersThan } from "../players/roster.js";
import { avatarOf, drawPicture } from "../ui/art.js";
import { byId, onTap, setText } from "../ui/dom.js";
import { errorKey, playerName, say } from "../words.js";

/** @import { Screen } from "../render.js" */

/** The problem, by the cause that ended a room before its deal. @type {Record<string, string>} */
const UNDEALT = { declined: "room_declined", idle: "room_unanswered", banned: "banned" };

/** @type {Screen} */
export const entering = { id: "entering", shows: (state) => state.entering };

/** @type {Screen} */
export const problem = {
  id: "problem",
  shows: ({ problem, view }) => problem || (view?.result && !view.board),
  draw({ view, problem = UNDEALT[view?.result?.cause ?? ""] ?? "room_cancelled" }) {
    setText(byId("problem-text"), say(errorKey(problem)));
    setText(byId("way-out"), say(problem === "server_closed" ? "frame.home" : "new_game"));
    byId("problem-hint").hidden = problem !== "room_full";
    byId("retype").hidden = !["no_such_room", "no_such_party"].includes(problem);
  },
};

/** Never fetched later: a reload for it would lose the code. @type {Screen} */
export const arrive = {
  id: "arrive",
  shows: ({ arrival }) => arrival,
  bind: () => onTap("#arrive-yes", acceptArrival),
  draw({ player, arrival }) {
    const name = player ? playerName(player) : "…";
    setText(byId("arrive-question"), say(arrival?.card ? "transfer.card" : "transfer.question"));
    setText(byId("arrive-warning"), say("transfer.warning", { name }));
  },
};

/** @type {Screen} */
export const lost = {
  id: "lost",
  shows: ({ lost, page }) => lost && page !== "join" && page !== "players",
  bind() {
    onTap("#retry", () => retryLost(true));
    onTap("#afresh", startAfresh);
  },
  draw({ lost }) {
    drawPicture(byId("lost-player"), avatarOf(lost, "raccoon"));
    const name = playerName(lost);
    const title = lost?.cause ?? (lost?.name ? "named" : "title");
    setText(byId("lost-title"), say(`lost.${title}`, { name }));
    byId("lost-why").hidden = byId("retry").hidden = Boolean(lost?.cause);
    byId("lost-others").hidden = !othersThan(lost?.token).length;
  },
};
