import { pause } from "./connection.js";
import { Refused } from "./refused.js";

/** @import { Connection } from "./connection.js" */
/** @import { Frame, Refusal, Request } from "./types.js" */

/**
 * @typedef {object} Pending A request, and what to do with its final reply.
 * @property {Request} request
 * @property {(reply: Frame) => void} settle
 * @property {AbortSignal} [signal] Once aborted, the request is sent no more.
 */

/** @typedef {(request: Request, signal?: AbortSignal) => Promise<any>} Ask Gives the reply. */

const MAX_FRAME_BYTES = 4096;

/** The `key` by which the server knows a repeat of a request that makes something. */
export function repeatKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Gets each request answered. They go one at a time, so that a retry can't change their order. */
export class RequestQueue {
  /** What the caller has asked for. Each stays until it is answered. @type {Pending[]} */
  #waiting = [];
  /** @type {Pending | undefined} */
  #inFlight;
  #id = 0;
  #retries = 0;
  /** @type {number | undefined} */
  #retryTimer;
  #connection;
  #owner;

  /**
   * @param {Connection} connection
   * @param {{first(): Pending | undefined, storeFull(full: boolean): void}} owner `first` gives a
   *   request that must go before the caller's, such as `hello`.
   */
  constructor(connection, owner) {
    this.#connection = connection;
    this.#owner = owner;
  }

  /** @param {Request} request @param {AbortSignal} [signal] @returns {Promise<any>} The reply. */
  ask(request, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = () => reject(signal?.reason);
      signal?.addEventListener("abort", giveUp);
      /** @param {Frame} reply */
      const settle = (reply) => {
        signal?.removeEventListener("abort", giveUp);
        return reply.type === "error" ? reject(new Refused(reply)) : resolve(reply);
      };
      this.#waiting.push({ request, signal, settle });
      this.sendNext();
    });
  }

  sendNext() {
    if (this.#inFlight || !this.#connection.open) return;
    this.#waiting = this.#waiting.filter(({ signal }) => !signal?.aborted);
    this.#inFlight = this.#owner.first() ?? this.#waiting[0];
    if (!this.#inFlight) return this.#owner.storeFull(false);
    const text = JSON.stringify({ ...this.#inFlight.request, id: ++this.#id });
    if (new TextEncoder().encode(text).length <= MAX_FRAME_BYTES) {
      this.#connection.send(text);
    } else {
      // The server would hang up on it, and we would send it again for ever.
      const message = `A request may not be over ${MAX_FRAME_BYTES} bytes.`;
      this.hear({ type: "error", re: this.#id, code: "bad_message", message });
    }
  }

  /** @param {Frame} frame One that has been handled already, so that its request sees its effect. */
  hear(frame) {
    if (this.#inFlight && frame.re === this.#id) this.#conclude(this.#inFlight, frame);
    this.sendNext();
  }

  /** The socket is lost, so the request in flight is sent again on the next one. */
  rewind() {
    clearTimeout(this.#retryTimer);
    this.#inFlight = undefined;
  }

  /** @param {Refusal} why */
  refuseAll(why) {
    for (const pending of this.#waiting.splice(0)) pending.settle(why);
  }

  /** @param {Pending} pending @param {Frame} reply */
  #conclude(pending, reply) {
    this.#owner.storeFull(reply.type === "error" && reply.cause === "store_full");
    if (reply.type === "error" && ["unavailable", "rate_limited"].includes(reply.code)) {
      const again = () => {
        this.#inFlight = undefined;
        this.sendNext();
      };
      this.#retryTimer = setTimeout(again, reply.retry_ms ?? pause(this.#retries++));
      return;
    }
    this.#retries = 0;
    this.#inFlight = undefined;
    if (pending === this.#waiting[0]) this.#waiting.shift();
    pending.settle(reply);
  }
}
