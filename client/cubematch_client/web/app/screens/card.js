// The player card: a page to print, which brings its player back on any device.

import { grouped } from "../codes.js";
import { client, setProfile } from "../session.js";
import { update } from "../state.js";
import { askToConfirm } from "../ui/dialogs.js";
import { byId, onTap, setText } from "../ui/dom.js";
import { drawQr, siteAddress } from "../ui/share.js";
import { attempt, visit } from "../visit.js";
import { playerName, say, timeName } from "../words.js";

/** @import { Screen } from "../render.js" */

/** Each request ends the card before it, so a second tap must not send another. */
let making = false;

/** @type {Screen} */
export const card = {
  id: "card",
  open: () => client.profile().then(setProfile),
  ready: ({ player }) => player,
  bind() {
    onTap("#make-card", makeCard);
    onTap("#replace-card", () =>
      askToConfirm({
        question: "card.replace_question",
        detail: "card.replace_more",
        yes: ["again", "card.replace"],
        no: ["back", "card.keep"],
        action: makeCard,
      }),
    );
    onTap("#print", () => print());
  },
  draw({ card = "", player }, before, arriving) {
    const made = player?.card_made;
    const about = card ? "card.once" : made ? "card.exists" : "card.about";
    setText(byId("card-about"), say(about, { time: made ? timeName(made) : "" }));
    byId("make-card").hidden = Boolean(card || made);
    byId("replace-card").hidden = Boolean(card) || !made;
    byId("paper").hidden = byId("print").hidden = !card;
    setText(byId("card-name"), playerName(player));
    setText(byId("card-code"), grouped(card));
    setText(byId("card-use"), say("card.use", { address: siteAddress() }));
    if (arriving || card !== before.card) drawQr(byId("card-qr"), `${siteAddress()}#card=${card}`);
  },
};

async function makeCard() {
  if (making) return;
  making = true;
  const { signal } = visit;
  await attempt(client.newCard().then((card) => signal.aborted || update({ card })));
  making = false;
  attempt(client.profile().then(setProfile));
}
