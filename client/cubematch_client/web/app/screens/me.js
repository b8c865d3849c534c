// The player's own page: their name and picture, the ways to another device, and deletion.

import { drawNameField, drawPicker, saveName } from "../players/picker.js";
import { othersThan, removePlayer } from "../players/roster.js";
import { client, countdownTo, isUnsupported, switchClient } from "../session.js";
import { newClient } from "../sockets.js";
import { showNotice, state, update } from "../state.js";
import { remember } from "../storage.js";
import { sleep } from "../time.js";
import { askToConfirm } from "../ui/dialogs.js";
import { byId, onSubmit, onTap, setText } from "../ui/dom.js";
import { attempt, goTo, showProblem, startVisit, visit } from "../visit.js";
import { playerName, say } from "../words.js";
import styles from "./card.css" with { type: "text" };
import cardMarkup from "./card.html" with { type: "text" };
import { card } from "./card.js";
import { drawCareer, readCareer } from "./career.js";
import devicesMarkup from "./devices.html" with { type: "text" };
import { devices } from "./devices.js";
import markup from "./me.html" with { type: "text" };
import privacyStyles from "./privacy.css" with { type: "text" };
import privacyMarkup from "./privacy.html" with { type: "text" };
import { privacy } from "./privacy.js";

/** @import { Screen } from "../render.js" */

/** The server doesn't say when a transfer code is used, but its list of devices grows. */
const CHECK_DEVICES_MS = 2000;

/** @type {Screen} */
const me = {
  id: "me",
  open: readCareer,
  bind() {
    onSubmit("rename", async () => (await saveName("name")) && showNotice("me.saved"));
    onTap("#carry", () => attempt(offerTransfer()));
    onTap("#forget", () =>
      askToConfirm({
        question: "forget.question",
        detail: "forget.more",
        yes: ["cross", "forget.yes"],
        no: ["back", "transfer.no"],
        action: () => forget().catch(showProblem),
      }),
    );
  },
  draw(state, _, arriving) {
    const { player } = state;
    const { name, public_name = name, rating, provisional } = player ?? {};
    if (arriving) /** @type {HTMLFormElement} */ (byId("rename")).reset();
    drawNameField("name", state);
    drawPicker(byId("my-pictures"), state);
    setText(byId("my-name"), player ? playerName(player) : say("me.title"));
    // A child who plays only at home is not urged to play strangers for a rank.
    const rated = rating !== undefined;
    byId("my-rating").hidden = !rated;
    setText(
      byId("my-rating"),
      say(provisional ? "me.provisional" : "me.rating", { rating: rating ?? 0 }),
    );
    drawCareer(byId("my-career"), state.career, rated);
    const seenAs = player ? playerName({ name: public_name, generated: true }) : "";
    setText(byId("public-name"), say("me.public", { name: seenAs }));
  },
};

export const later = {
  screens: [me, card, devices, privacy],
  markup: markup + cardMarkup + devicesMarkup + privacyMarkup,
  styles: styles + privacyStyles,
};

async function offerTransfer() {
  const { signal } = visit;
  const before = await deviceIds();
  const { code, expires } = await client.transfer();
  if (signal.aborted) return;
  update({ transfer: { code }, dialog: "sharing", ...countdownTo(expires) });
  const onShow = () => state.transfer?.code === code && state.dialog === "sharing";
  while (before && onShow() && state.secondsLeft) {
    await sleep(CHECK_DEVICES_MS);
    const used = (await deviceIds())?.some((id) => !before.includes(id));
    if (used && onShow()) return update({ transfer: { code, used } });
  }
}

async function deviceIds() {
  try {
    return (await client.devices()).map(({ id }) => id);
  } catch (error) {
    if (!isUnsupported(error)) throw error;
  }
}

async function forget() {
  const { token } = client;
  startVisit({ entering: true });
  // If the reply is lost, the token's refusal shows that it worked.
  await client.forget().catch((error) => error.code === "bad_token" || Promise.reject(error));
  remember("seals", []);
  switchClient(newClient());
  removePlayer(token);
  await client.profile();
  const alone = !othersThan(client.token).length;
  goTo(alone ? "" : "/players", "replaceState");
  showNotice(alone ? "forget.done" : "forget.gone");
}
