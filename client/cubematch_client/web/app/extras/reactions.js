// Six pictures to show the other player, each for a moment.

import { announce } from "../game/effects.js";
import { currentRoom } from "../game/rooms.js";
import { state, update } from "../state.js";
import { drawPicture } from "../ui/art.js";
import { all, byId, children, onTap, part, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { attempt, visit } from "../visit.js";
import { opponentName, say } from "../words.js";

/** @import { ReactionName } from "../../library/types.js" */
/** @import { Extra } from "../later.js" */

/** @type {ReactionName[]} */
const REACTIONS = ["wave", "clap", "wow", "think", "oops", "thanks"];
const SHOWN_MS = 3000;

/** @type {Extra} */
export const reactions = {
  bind() {
    byId("sound").before(byId("react"));
    drawPicture(byId("react"), "react", "sign");
    children(byId("reactions"), "button", REACTIONS.length).forEach((button, index) => {
      button.dataset.react = String(index);
      drawPicture(button, REACTIONS[index]);
      part(button, "name").dataset.say = `reactions.names.${REACTIONS[index]}`;
    });
    onTap("[data-react]", ({ react }) => attempt(send(REACTIONS[Number(react)])));
  },
  draw({ view, reaction }, screen) {
    const opponent = view?.players[1 - view.seat];
    const person = opponent && !opponent.bot && !opponent.deleted && !view.watching && !view.shared;
    byId("react").hidden = !person || !["game", "reveal"].includes(screen);
    // Adding the same listener again does nothing.
    currentRoom?.addEventListener("reaction", hear);
    byId("reaction").hidden = !reaction;
    if (!reaction) return;
    byId("reaction").className = reaction.own ? "own" : "";
    drawPicture(byId("reaction"), reaction.reaction);
    setText(all("#reaction span")[0], say(`reactions.names.${reaction.reaction}`));
  },
};

/** @param {ReactionName} reaction */
async function send(reaction) {
  const { signal } = visit;
  update({ dialog: "" });
  await currentRoom?.react(reaction);
  if (!signal.aborted) show(reaction, true);
}

/** @param {Event} event */
function hear(event) {
  const { detail } = /** @type {CustomEvent} */ (event);
  const { view, choices } = state;
  if (event.target !== currentRoom || !view || !choices.reactions) return;
  if (!REACTIONS.includes(detail)) return;
  play("pick");
  show(detail, false);
}

/** @param {string} name @param {boolean} own */
function show(name, own) {
  const reaction = { reaction: name, own };
  const sender = own || !state.view ? say("you") : opponentName(state.view);
  update({ reaction });
  announce(`${sender}: ${say(`reactions.names.${name}`)}`);
  setTimeout(() => state.reaction === reaction && update({ reaction: undefined }), SHOWN_MS);
}
