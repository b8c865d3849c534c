// Makes this page's clients, and tells when something on the way stops their sockets.

import { Client } from "../cubematch.js";

/** @import { Identity } from "../library/types.js" */

/** A server that is restarting refuses a socket or two as well. */
const FAILURES_TO_SUSPECT = 3;
/** Most browsers also claim to be those after them, so the first that fits counts. */
const BROWSERS = {
  Edge: /Edg/,
  Samsung: /SamsungB/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  Mac: /Macintosh/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

/** @param {Identity} [identity] */
export function newClient(identity) {
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new Client(url, { ...identity, keepToken: true, device: deviceLabel() });
}

/**
 * A client that is either welcomed or has an `error`. The page's own is untouched.
 * @param {Identity} identity
 * @param {AbortSignal} [signal] Gives up.
 */
export async function tryClient(identity, signal) {
  const client = newClient(identity);
  const giveUp = () => client.close();
  signal?.addEventListener("abort", giveUp);
  await client.profile().catch(giveUp);
  signal?.removeEventListener("abort", giveUp);
  return client;
}

/** Whether the server is ready while no socket opens, as behind a careless proxy. @param {Client} client */
export async function seemsBlocked({ failedConnects }) {
  if (failedConnects < FAILURES_TO_SUSPECT) return false;
  return Boolean((await fetch("readyz").catch(() => undefined))?.ok);
}

/** Such as "Safari, iPhone", for the player's list of devices. */
function deviceLabel() {
  const names = [BROWSERS, SYSTEMS].map((signs) =>
    Object.entries(signs).find(([, sign]) => sign.test(navigator.userAgent)),
  );
  return names.flatMap((found) => found?.[0] ?? []).join(", ") || undefined;
}
