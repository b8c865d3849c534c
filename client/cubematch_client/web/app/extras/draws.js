// A draw by agreement: offered from the menu, and answered in the game's banner.

import { announce } from "../game/effects.js";
import { currentRoom } from "../game/rooms.js";
import { onUpdate, showNotice, state, update } from "../state.js";
import { drawPicture } from "../ui/art.js";
import { all, byId, onTap, setAria, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { attempt } from "../visit.js";
import { opponentName, say } from "../words.js";

/** @import { Extra } from "../later.js" */
/** @import { State, View } from "../state.js" */

const FIRST_PLY = 2;

/** The player is taking their own offer back, so its end is no refusal. */
let withdrawing = false;

/** @type {Extra} */
export const draws = {
  bind() {
    byId("resign").before(byId("offer-draw"));
    byId("countdown").before(byId("draw-offer"));
    drawPicture(byId("offer-draw"), "equal", "sign");
    onTap("#offer-draw", () => attempt(offerOrWithdraw()));
    onTap("#accept-draw", () => attempt(currentRoom?.acceptDraw()));
    onTap("#refuse-draw", () => attempt(currentRoom?.decline("draw")));
    onUpdate(markOffers);
  },
  draw({ view }, screen) {
    const playing = screen === "game" && view && !view.watching && view.phase !== "calling";
    byId("offer-draw").hidden = !playing;
    byId("draw-offer").hidden = !playing || view.draw_offer !== 1 - view.seat;
    if (!playing) return;
    const standing = view.draw_offer === view.seat ? "withdraw" : "accept";
    const action = view.shared ? "both" : view.draw_offer === undefined ? "offer" : standing;
    setText(all("#offer-draw span")[0], say(`draw.${action}`));
    setAria(byId("offer-draw"), { disabled: isTooSoon(view) });
  },
};

/** @param {View} view */
function isTooSoon({ ply, next_draw_ply = 0, draw_offer }) {
  return draw_offer === undefined && ply < Math.max(FIRST_PLY, next_draw_ply);
}

async function offerOrWithdraw() {
  const [room, { view }] = [currentRoom, state];
  update({ dialog: "" });
  if (!room || !view) return;
  if (isTooSoon(view)) return showNotice("draw.too_soon");
  if (view.draw_offer === view.seat) {
    withdrawing = true;
    return room.decline("draw").finally(() => setTimeout(() => (withdrawing = false)));
  }
  if (view.draw_offer !== undefined) return room.acceptDraw();
  await room.offerDraw();
  const { result, draw_offer, seat } = room.view;
  if (room !== currentRoom || result || view.shared) return;
  showNotice(draw_offer === seat ? "draw.offered" : "draw.refused");
}

/** @param {State} state @param {State} before */
function markOffers({ view }, { view: last }) {
  if (!view || !last || view.watching || view.draw_offer === last.draw_offer) return;
  if (view.draw_offer === 1 - view.seat) {
    play("pick");
    announce(say("draw.theirs", { name: opponentName(view) }));
  }
  const unmoved = view.ply === last.ply && !view.result;
  if (last.draw_offer === view.seat && unmoved && !withdrawing) showNotice("draw.refused");
}
