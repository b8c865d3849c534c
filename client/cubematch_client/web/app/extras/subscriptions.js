// The browser's one push subscription, which each player who wants notifications gives the server.

import { Refused } from "../../cubematch.js";
import { roster, savedPlayer, savePlayer } from "../players/roster.js";
import { client } from "../session.js";
import { tryClient } from "../sockets.js";
import { onUpdate, showNotice, update } from "../state.js";

/** @import { Client } from "../../library/client.js" */

/** The key and the language last sent for each token. @type {Map<string, string>} */
const sent = new Map();
/** One change at a time, so that turning off can't be overtaken. @type {Promise<unknown>} */
let last = Promise.resolve();
let asking = false;

/** Why this browser can't have notifications, if it can't. */
export function obstacle() {
  if (!isSecureContext) return "insecure";
  if (!("PushManager" in window && "Notification" in window && navigator.serviceWorker)) {
    // Only Safari has `standalone`, and it is true on the home screen.
    const inTab = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints;
    return inTab ? "home_screen" : "unable";
  }
  return Notification.permission === "denied" ? "denied" : undefined;
}

export function isNotified(token = client.token) {
  return (
    Boolean(savedPlayer(token).notified) && !obstacle() && Notification.permission === "granted"
  );
}

/** Call it from a tap, since a browser asks its user only then. */
export async function turnOn() {
  if (asking) return;
  const asker = client;
  asking = true;
  try {
    const permission = await Notification.requestPermission();
    update({ dialog: "" });
    if (permission !== "granted") return showNotice("notify.denied");
    await inTurn(() => subscribe(asker));
    sent.set(asker.token ?? "", termsOf(asker));
    savePlayer(asker.token, { notified: true, blank: false });
    showNotice("notify.on");
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
    showNotice("notify.failed");
  } finally {
    asking = false;
  }
}

export function turnOff() {
  const asker = client;
  return inTurn(async () => {
    await asker.unsubscribe();
    savePlayer(asker.token, { notified: false });
    showNotice("notify.off");
    if (roster().some(({ notified }) => notified)) return;
    const registration = await navigator.serviceWorker.getRegistration();
    await registration?.unregister();
  });
}

/** Subscribe again at each visit, and when the language or the server's key changes. */
export function keepSubscribed() {
  onUpdate(() => {
    if (!client.online || !client.pushKey) return;
    const terms = termsOf(client);
    for (const { token, unknown } of roster()) {
      if (unknown || sent.get(token) === terms || !isNotified(token)) continue;
      sent.set(token, terms);
      inTurn(() => renew(token));
    }
  });
}

/** A failure waits for the next visit. The server has the last subscription meanwhile. @param {string} token */
async function renew(token) {
  if (!isNotified(token)) return;
  const borrowed = token === client.token;
  const asker = borrowed ? client : await tryClient({ token });
  try {
    if (asker.pushKey) await subscribe(asker);
  } catch (error) {
    // The page hung up, and may soon be back.
    if (error instanceof Refused && error.code === "closed") sent.delete(token);
  } finally {
    if (!borrowed) asker.close();
  }
}

/** @param {Client} asker */
function termsOf({ pushKey }) {
  return `${pushKey} ${document.documentElement.lang}`;
}

/** @param {Client} asker */
async function subscribe(asker) {
  await navigator.serviceWorker.register("service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const binary = atob((asker.pushKey ?? "").replaceAll("-", "+").replaceAll("_", "/"));
  const key = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  const old = await pushManager.getSubscription();
  const oldKey = new Uint8Array(old?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (old && oldKey.join() !== key.join()) await old.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint = "", keys: { p256dh, auth } = {} } = made.toJSON();
  await asker.subscribe({ endpoint, p256dh, auth, language: document.documentElement.lang });
}

/** @param {() => Promise<unknown>} change */
function inTurn(change) {
  const done = last.then(change);
  last = done.catch(() => {});
  return done;
}
