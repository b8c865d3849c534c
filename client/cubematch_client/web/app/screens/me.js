// The player's own page: their name and picture, the ways to another device, and deletion.

import { byId, onSubmit, onTap, setText } from "../dom.js";
import { remember } from "../memory.js";
import { drawNameField, drawPicker, saveName } from "../picker.js";
import { discard, othersThan } from "../roster.js";
import { sleep } from "../scenes.js";
import { attempt, become, client, fail, goOut, goTo, isTooNew, until, visit } from "../session.js";
import { newClient } from "../sockets.js";
import { notify, state, update } from "../state.js";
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
    onSubmit("rename", async () => (await saveName("name")) && notify("me.saved"));
    onTap("#carry", () => attempt(offerTransfer()));
    onTap("#forget-yes", () => forget().catch(fail));
  },
  draw(state, _, arriving) {
    const { player } = state;
    const { name, public_name = name, rating, provisional } = player ?? {};
    const standing = rating === undefined ? "unrated" : provisional ? "provisional" : "rating";
    if (arriving) /** @type {HTMLFormElement} */ (byId("rename")).reset();
    drawNameField("name", state);
    drawPicker(byId("my-pictures"), state);
    setText(byId("my-name"), player ? playerName(player) : say("me.title"));
    setText(byId("my-rating"), say(`me.${standing}`, { rating: rating ?? 0 }));
    drawCareer(byId("my-career"), state.career);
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
  update({ transfer: { code }, dialog: "sharing", ...until(expires) });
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
    if (!isTooNew(error)) throw error;
  }
}

async function forget() {
  const { token } = client;
  goOut({ entering: true });
  // If the reply is lost, the token's refusal shows that it worked.
  await client.forget().catch((error) => error.code === "bad_token" || Promise.reject(error));
  remember("seals", []);
  become(newClient());
  discard(token);
  await client.profile();
  const alone = !othersThan(client.token).length;
  goTo(alone ? "" : "/players", "replaceState");
  notify(alone ? "forget.done" : "forget.gone");
}
