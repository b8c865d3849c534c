// The privacy notice: what is kept, whom to ask about it, and the id to quote.

import { contact } from "../site.js";
import { byId, inputById, onTap, setText } from "../ui/dom.js";
import { say } from "../words.js";

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
export const privacy = {
  id: "privacy",
  bind: () => onTap("#player-id", () => inputById("player-id").select()),
  draw({ player }) {
    setText(byId("privacy-ask"), say(contact ? "privacy.write" : "privacy.ask"));
    byId("contact").hidden = !contact;
    if (contact) byId("contact").setAttribute("href", contact);
    setText(byId("contact"), contact?.replace(/^mailto:/, "") ?? "");
    inputById("player-id").defaultValue = player?.id ?? "";
  },
};
