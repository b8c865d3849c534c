// The dialogs. `state.dialog` names the one that is open, and one of them asks every yes or no.

import { state, update } from "../state.js";
import { say } from "../words.js";
import { drawPicture } from "./art.js";
import { byId, onTap, part, setText } from "./dom.js";

/** @import { State } from "../state.js" */

/**
 * @typedef {object} Confirmation Its words are keys in lang/.
 * @property {string} question
 * @property {Record<string, string>} [blanks] For the question.
 * @property {string} [detail]
 * @property {[sign: string, words: string]} yes
 * @property {[sign: string, words: string]} [no]
 * @property {() => unknown} action Runs after a yes.
 */

/** The screen on which the last question was asked. @type {string | undefined} */
let askedOn;

/** Ask before something that is hard to undo. @param {Confirmation} confirmation */
export function askToConfirm(confirmation) {
  askedOn = document.body.dataset.screen;
  update({ confirmation, dialog: "confirm" });
}

export function bindConfirmation() {
  onTap("#confirm-yes", () => {
    const { confirmation } = state;
    update({ confirmation: undefined, dialog: "" });
    confirmation?.action();
  });
}

/** @param {State} state */
export function drawConfirmation({ confirmation }) {
  if (!confirmation) return;
  const { question, blanks, detail, yes, no = ["back", "frame.keep"] } = confirmation;
  setText(byId("confirm-question"), say(question, blanks));
  setText(byId("confirm-detail"), detail ? say(detail) : "");
  byId("confirm-detail").hidden = !detail;
  for (const [answer, [sign, words]] of Object.entries({ yes, no })) {
    const button = byId(`confirm-${answer}`);
    drawPicture(button, sign, "sign");
    setText(part(button, "words"), say(words));
  }
}

/** @param {ParentNode} within */
export function bindDialogs(within) {
  for (const dialog of within.querySelectorAll("dialog")) {
    const close = () => update({ dialog: "" });
    // The event comes late, perhaps after the same dialog has opened again.
    dialog.addEventListener("close", () => state.dialog === dialog.id && !dialog.open && close());
    // A tap on the backdrop. `closedby` would do this, but not in Safari before 27.3.
    dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const outside = x < left || x > right || y < top || y > bottom;
      if (target === dialog && outside && !("settling" in dialog.dataset)) close();
    });
  }
}

/** The id of the dialog that should be open. @param {State} state @param {string} screen */
export function dialogFor({ dialog, returned }, screen) {
  if (dialog === "confirm" && screen !== askedOn) return undefined;
  if (dialog === "introducing" && screen !== "invite") return undefined;
  // Not in the middle of a game, where the player's time may be running.
  const mayAsk = returned && screen !== "entering" && screen !== "game";
  return dialog || (mayAsk ? "returned" : undefined);
}
