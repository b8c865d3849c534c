// What the operator has to say, above every screen until its time is up or the player closes it.

import { client } from "../session.js";
import { update } from "../state.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { say } from "../words.js";
import styles from "./announcement.css" with { type: "text" };
import markup from "./announcement.html" with { type: "text" };

/** @import { Extra } from "../later.js" */

let dismissed = "";

/** @type {Extra} */
const announcement = {
  bind() {
    all("header")[0].before(byId("announcement"));
    onTap("#dismiss", () => {
      dismissed = standing();
      update({});
    });
  },
  draw() {
    if (standing() !== dismissed) dismissed = "";
    byId("announcement").hidden = standing() === dismissed;
    setText(byId("announced"), client.notice ?? "");
    setText(byId("closed-note"), client.serverClosed ? say("announcement.closed") : "");
  },
};

export const later = { additions: [announcement], markup, styles };

/** All that stands now, as one text to compare. */
function standing() {
  return `${client.notice ?? ""}${client.serverClosed ? "\n" : ""}`;
}
