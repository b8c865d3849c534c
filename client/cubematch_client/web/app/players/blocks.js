// Blocking a player: from a game, from the history, or from the list of friends.

import { client } from "../session.js";
import { showNotice } from "../state.js";
import { askToConfirm } from "../ui/dialogs.js";
import { attempt } from "../visit.js";

/**
 * @param {string} id
 * @param {string} name As the page shows it.
 * @param {() => unknown} [onBlocked]
 */
export function askToBlock(id, name, onBlocked = () => showNotice("block.done")) {
  askToConfirm({
    question: "block.question",
    blanks: { name },
    detail: "block.more",
    yes: ["stop", "block.yes"],
    action: () => attempt(client.block(id).then(onBlocked)),
  });
}
