// What the operator has to say, above every screen until its time is up or the player closes it.

import { client } from "../session.js";
import { update } from "../state.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { say } from "../words.js";
import styles from "./announcement.css" with { type: "text" };
import markup from "./announcement.html" with { type: "text" };

/** @import { Extra } from "../later.js" */

/** What stood when the player closed it. @type {{text?: string, closed?: boolean}} */
let dismissed = {};

/** @type {Extra} */
const announcement = {
  bind() {
    all("header")[0].before(byId("announcement"));
    onTap("#dismiss", () => {
      dismissed = { text: client.notice, closed: client.serverClosed };
      update({});
    });
  },
  draw() {
    const { notice = "", serverClosed } = client;
    const isNew = (notice && notice !== dismissed.text) || (serverClosed && !dismissed.closed);
    byId("announcement").hidden = !isNew;
    setText(byId("announced"), notice);
    setText(byId("closed-note"), serverClosed ? say("announcement.closed") : "");
  },
};

export const later = { additions: [announcement], markup, styles };
