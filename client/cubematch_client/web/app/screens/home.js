// The first screen, and the one for typing a code.

import { chosenTerms, inviteFriend, playBot, playTogether } from "../game/actions.js";
import { tryCode } from "../game/invitations.js";
import { shake } from "../game/motion.js";
import { savedPlayer, savePlayer } from "../players/roster.js";
import { client } from "../session.js";
import { update } from "../state.js";
import { all, byId, inputById, onSubmit, onTap, setAria, setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { errorKey, rulesName, say } from "../words.js";
import { drawUnfinished } from "./unfinished.js";

/** @import { Level } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */

/** @type {Screen} */
export const home = {
  id: "home",
  async open(signal) {
    // Most players are in no party, and cost the server no question.
    const { token } = client;
    if (!savedPlayer(token).inParty) return;
    // The first screen works without the answer.
    const own = await client.parties().catch(() => undefined);
    if (!own || signal.aborted) return;
    const parties = own.filter(({ phase }) => phase !== "over");
    savePlayer(token, { inParty: parties.length > 0 });
    update({ parties });
  },
  bind() {
    onTap("#invite-friend", inviteFriend);
    onTap("#play-together", playTogether);
    onTap("[data-bot]", ({ bot }) => playBot(/** @type {Level} */ (bot)));
    // A child will tap the animals.
    for (const animal of all("#home .tile")) {
      animal.addEventListener("click", () => {
        play("pick");
        shake(animal);
      });
    }
  },
  draw({ games = [], parties = [], now }) {
    drawUnfinished(games, parties[0], now);
    // A new guest has no friends yet.
    byId("go-friends").hidden = Boolean(savedPlayer(client.token).blank);
    setText(byId("chosen-rules"), rulesName(chosenTerms()));
  },
};

/** @type {Screen} */
export const join = {
  id: "join",
  bind() {
    const field = inputById("code");
    onSubmit("join-form", () => tryCode(field.value));
    field.addEventListener("input", fitCode);
  },
  draw({ wrongCode, lost }, before, arriving) {
    if (arriving && !wrongCode) inputById("code").value = "";
    if (wrongCode && !before.wrongCode) byId("code").focus();
    fitCode();
    setText(byId("join-title"), say(lost ? "join.own" : "join.title"));
    setText(byId("wrong-code"), wrongCode ? say(errorKey(wrongCode)) : "");
    setAria(byId("code"), { invalid: Boolean(wrongCode) });
  },
};

/** A room's or a party's code is shown large, and a longer one small enough to be checked. */
function fitCode() {
  byId("code").classList.toggle("long", inputById("code").value.length > 9);
}
