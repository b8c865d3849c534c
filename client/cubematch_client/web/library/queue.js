// Waiting in the queue, for as long as it takes and whatever happens to the connection.

import { pause } from "./connection.js";
import { emit, firstOf } from "./events.js";
import { Refused } from "./refused.js";

/** @import { Client } from "./client.js" */
/** @import { Ask } from "./requests.js" */
/** @import { Room } from "./room.js" */
/** @import { QueueOptions } from "./types.js" */

/**
 * @param {Client} client
 * @param {Ask} ask
 * @param {EventTarget} news Says when the device wakes, and when the ticket is gone.
 * @param {{options: QueueOptions, signal?: AbortSignal, onDelay?: (seconds: number) => void}} search
 * @returns {Promise<Room>}
 */
export async function waitForPairing(client, ask, news, { options, signal, onDelay }) {
  /** @type {Room | undefined} */
  let room;
  let unqueued = false;
  const done = new AbortController();
  const nudges = new EventTarget();
  const nudge = () => emit(nudges, "nudge");
  /** @param {Event} event */
  const seat = (event) => {
    room = /** @type {CustomEvent} */ (event).detail;
    nudge();
  };
  const loseTicket = () => {
    unqueued = true;
    nudge();
  };
  client.addEventListener("paired", seat, done);
  news.addEventListener("unqueued", loseTicket, done);
  // A ticket ends with its socket, and a 0.1.0 server doesn't say when another tab has ended it.
  client.addEventListener("status", nudge, done);
  news.addEventListener("wake", nudge, done);
  signal?.addEventListener("abort", () => ask({ type: "unqueue" }).catch(() => {}), done);
  try {
    for (let early = 0; !room; ) {
      try {
        // Cleared first, since `unqueued` can overtake the `ok`.
        unqueued = false;
        const { delay_ms } = await ask({ ...options, type: "queue" }, signal);
        if (delay_ms) onDelay?.(delay_ms / 1000);
        if (!room && !unqueued) await firstOf(nudges, ["nudge"], signal);
      } catch (error) {
        const paired = error instanceof Refused && error.code === "already_playing";
        if (!paired || !error.room) throw error;
        room = (await client.join(error.room).catch(unlessNotReady)) ?? room;
        if (!room) await new Promise((resume) => setTimeout(resume, pause(early++)));
      }
    }
    return room;
  } finally {
    done.abort();
  }
}

/** The server pairs two players before it creates their room. @param {Refused} error @returns {undefined} */
function unlessNotReady(error) {
  if (!["no_such_room", "room_full"].includes(error.code)) throw error;
}
