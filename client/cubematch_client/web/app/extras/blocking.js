// Blocking the opponent, from the menu of a game or of its result.

import { askToBlock } from "../players/blocks.js";
import { state } from "../state.js";
import { all, byId, onTap } from "../ui/dom.js";
import { opponentName } from "../words.js";

/** @import { Extra } from "../later.js" */

/** @type {Extra} */
export const blocking = {
  bind() {
    all("#menu .languages")[0].before(byId("block-opponent"));
    onTap("#block-opponent", () => {
      const { view } = state;
      if (view) askToBlock(view.players[1 - view.seat].id, opponentName(view));
    });
  },
  draw({ view }) {
    const opponent = view?.players[1 - view.seat];
    const person = opponent && !opponent.deleted && (opponent.bot ?? "remote") === "remote";
    byId("block-opponent").hidden = !person || Boolean(view.watching || view.shared);
  },
};
