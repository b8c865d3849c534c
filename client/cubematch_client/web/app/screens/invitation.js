// What a friend's link shows: who invites you, to what, and one button that takes the seat.

import { sitDown } from "../game/invitations.js";
import { needsIntroducing, noteIntroduced } from "../players/identity.js";
import { drawNameField, drawPicker, saveName } from "../players/picker.js";
import { client } from "../session.js";
import { state } from "../state.js";
import { avatarOf, drawPicture } from "../ui/art.js";
import { byId, onSubmit, onTap, setText } from "../ui/dom.js";
import { attempt, goTo, visit } from "../visit.js";
import { dotted, playerName, rulesName, say } from "../words.js";

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
export const invitation = {
  id: "invitation",
  shows: (state) => state.invitation,
  bind() {
    onSubmit("accept", accept);
    onTap("#decline", () => attempt(decline()));
  },
  draw(state, _, arriving) {
    const { host, room, starter, ...looks } = state.invitation ?? {};
    const name = playerName({ ...looks, name: host });
    drawPicture(byId("host"), avatarOf(looks));
    setText(byId("invited-by"), say(host ? "invitation.from" : "invitation.plain", { name }));
    const starts = starter && say(`invitation.${starter}`, { name });
    setText(byId("invited-to"), dotted(rulesName(looks), starts));
    // It stays once a picture has been picked.
    if (arriving) byId("guest-introduction").hidden = !needsIntroducing();
    byId("decline").hidden = !state.games?.some((game) => game.room === room && game.invited);
    if (!byId("decline").hidden) byId("guest-introduction").hidden = true;
    drawPicker(byId("guest-pictures"), state);
    drawNameField("guest-name", state);
  },
};

/** The name goes first, since a game keeps the names that it began with. */
async function accept() {
  const { signal } = visit;
  const { room = "" } = state.invitation ?? {};
  if (!(await saveName("guest-name")) || signal.aborted) return;
  noteIntroduced();
  sitDown(room);
}

async function decline() {
  const { signal } = visit;
  await client.declineChallenge(state.invitation?.room ?? "");
  if (!signal.aborted) goTo("", "replaceState");
}
