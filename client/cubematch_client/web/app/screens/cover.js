// Between the turns of two on one device: a picture for the next player to tap, and nothing else.

import { currentRoom } from "../game/rooms.js";
import { SharedRoom } from "../one-device/shared-room.js";
import { savedPartnerIn } from "../players/roster.js";
import { client } from "../session.js";
import { state, update } from "../state.js";
import { drawPicture, opponentAvatar, ownAvatar } from "../ui/art.js";
import { all, byId, onTap, setAria, setText } from "../ui/dom.js";
import { goTo } from "../visit.js";
import { opponentName, playerName, say } from "../words.js";
import styles from "./cover.css" with { type: "text" };
import markup from "./cover.html" with { type: "text" };

export { joinShared, startShared } from "../one-device/start.js";

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
const cover = {
  id: "cover",
  bind() {
    onTap("#lift", () => currentRoom instanceof SharedRoom && currentRoom.lift());
    onTap("#change-partner", () => {
      const unnamed = unnamedPartner();
      goTo("/partner", "replaceState");
      if (unnamed) update({ dialog: "adding", naming: unnamed.token, newPicture: unnamed.picture });
    });
  },
  draw({ view }) {
    if (!view) return;
    const name = playerName(view.players[view.seat]);
    byId("cover").dataset.ply = String(view.ply);
    setText(byId("cover-title"), say("cover.title", { name }));
    drawPicture(byId("lift"), ownAvatar(view));
    setAria(byId("lift"), { label: say("cover.lift", { name }) });
    drawPicture(byId("look-away"), opponentAvatar(view));
    setText(all("#look-away > :last-child")[0], say("cover.away", { name: opponentName(view) }));
    byId("change-partner").hidden = view.ply > 0;
    const change = say(unnamedPartner() ? "cover.name" : "cover.change");
    setText(all("#change-partner span")[0], change);
  },
};

export const later = { screens: [cover], markup, styles };

/** The other player, while they have only the name that the server made up. */
function unnamedPartner() {
  const partner = savedPartnerIn(state.code ?? "", client.token);
  return partner?.generated ? partner : undefined;
}
