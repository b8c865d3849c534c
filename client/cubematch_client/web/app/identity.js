// What a player can do about who they are: rename, move to another device, or be forgotten.

import { remember } from "./memory.js";
import { attempt, become, client, goOut, goTo, newClient, until, visit } from "./session.js";
import { notify, state, update } from "./state.js";
import { errorKey } from "./words.js";

/** @param {string} name */
export function rename(name) {
  const renamed = client.rename(name).then((player) => {
    update({ player });
    notify("me.saved");
  });
  attempt(renamed, (code) => (code === "bad_message" ? "me.too_long" : errorKey(code)));
}

export async function offerTransfer() {
  const { signal } = visit;
  const { code, expires } = await client.transfer();
  if (!signal.aborted) update({ transfer: code, dialog: "sharing", ...until(expires) });
}

/** @param {string} transfer @param {boolean} hasPlayer */
export async function arriveWith(transfer, hasPlayer) {
  // The code is a secret, so it stays out of the address bar and of the back button's reach.
  history.replaceState(null, "", location.pathname);
  goOut({ page: "arrive", transfer });
  if (!hasPlayer) await acceptTransfer();
}

export async function acceptTransfer() {
  const next = newClient({ transfer: state.transfer });
  goOut({ entering: true });
  if (!(await next.profile().catch(() => undefined))) return goOut({ problem: "bad_transfer" });
  become(next);
  goTo("/me", "replaceState");
  notify("transfer.done");
}

export async function forget() {
  goOut({ entering: true });
  await client.forget();
  remember("seals", []);
  const guest = newClient();
  await guest.profile();
  become(guest);
  goTo("", "replaceState");
  notify("forget.done");
}
