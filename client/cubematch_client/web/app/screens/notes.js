// The screens that say one thing: wait a moment, there is no game here, or is this you?

import { byId, onTap, setText } from "../dom.js";
import { acceptTransfer } from "../identity.js";
import { errorKey, say } from "../words.js";

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
export const entering = { id: "entering", shows: (state) => state.entering };

/** @type {Screen} */
export const problem = {
  id: "problem",
  shows: ({ problem, view }) => problem || (view?.result && !view.board),
  draw({ problem }) {
    setText(byId("problem-text"), say(problem ? errorKey(problem) : "reasons.aborted.nobody"));
  },
};

/** Never fetched later: a reload for it would lose the transfer code. @type {Screen} */
export const arrive = {
  id: "arrive",
  shows: ({ page, transfer }) => page === "arrive" && transfer,
  bind: () => onTap("#arrive-yes", acceptTransfer),
  draw({ player }) {
    setText(byId("arrive-warning"), say("transfer.warning", { name: player?.name ?? "…" }));
  },
};
