// Blocking the opponent, from the menu of a game or of its result.

import { client } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { attempt } from "../visit.js";
import { opponentName, say } from "../words.js";

/** @import { Extra } from "../later.js" */

/** @type {Extra} */
export const blocking = {
  bind() {
    all("#menu .languages")[0].before(byId("block-opponent"));
    onTap("#block-yes", () => {
      const { view } = state;
      update({ dialog: "" });
      if (view)
        attempt(client.block(view.players[1 - view.seat].id).then(() => showNotice("block.done")));
    });
  },
  draw({ view }) {
    const opponent = view?.players[1 - view.seat];
    const person = opponent && !opponent.deleted && (opponent.bot ?? "remote") === "remote";
    byId("block-opponent").hidden = !person || Boolean(view.watching || view.shared);
    if (view) setText(byId("block-question"), say("block.question", { name: opponentName(view) }));
  },
};
