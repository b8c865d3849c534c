import { parse } from "./json.js";

/** @import { Frame } from "./types.js" */

const RESTARTING = 1012;
const TOLD_TO_PAUSE = [1008, 1013];

const CONNECT_MS = 10_000;
/** Well under the 30 seconds after which some proxies cut an idle connection. */
const QUIET_MS = 15_000;
const REPLY_MS = 2_000;
const PONG_MS = 5_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8_000;

/** A WebSocket that detects when it has gone dead, and reconnects with backoff. */
export class Connection {
  /** How many sockets in a row have failed to open. */
  failedConnects = 0;
  #opened = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** The one thing that is due: a reconnection, a ping or giving up. @type {number | undefined} */
  #timer;
  #failures = 0;
  #unanswered = 0;
  #pinged = false;
  #url;
  #owner;

  /**
   * @param {string | URL} url
   * @param {{opened(): void, heard(frame: Frame): void, lost(code: number): void}} owner
   */
  constructor(url, owner) {
    if (typeof WebSocket === "undefined") {
      throw new Error(
        "Cubematch needs Node 22 or later, or a browser: there is no WebSocket here.",
      );
    }
    this.#url = url;
    this.#owner = owner;
    this.#connect();
  }

  get open() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** @param {string} text */
  send(text) {
    this.#socket?.send(text);
    this.#unanswered++;
    if (!this.#pinged) this.#after(REPLY_MS, () => this.#ping());
  }

  /** Call this on `welcome`, not on open: an overloaded server accepts sockets and then closes them. */
  resetBackoff() {
    this.#failures = 0;
  }

  wake() {
    if (!this.#socket) this.#connect();
    else if (this.open && !this.#pinged) this.#ping();
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
    socket.close();
  }

  #connect() {
    const socket = new WebSocket(this.#url);
    socket.onopen = () => {
      this.#opened = true;
      this.failedConnects = 0;
      this.#owner.opened();
    };
    socket.onmessage = ({ data }) => this.#receive(parse(data));
    // Node reports a failed connection by `error` alone.
    socket.onerror = () => this.#drop();
    socket.onclose = ({ code }) => this.#drop(code);
    this.#socket = socket;
    this.#unanswered = 0;
    this.#opened = this.#pinged = false;
    this.#after(CONNECT_MS, () => this.#drop());
  }

  /** @param {Frame | undefined} frame */
  #receive(frame) {
    if (typeof frame?.re === "number") this.#unanswered--;
    this.#pinged = false;
    this.#after(this.#unanswered > 0 ? REPLY_MS : QUIET_MS, () => this.#ping());
    if (frame) this.#owner.heard(frame);
  }

  /** Scripts can't see the WebSocket's own pings. Any frame counts as the answer to ours. */
  #ping() {
    this.#socket?.send('{"type":"ping"}');
    this.#pinged = true;
    this.#after(PONG_MS, () => this.#drop());
  }

  /** @param {number} [code] */
  #drop(code = 0) {
    this.close();
    if (!this.#opened) this.failedConnects++;
    if (TOLD_TO_PAUSE.includes(code)) this.#failures += 3;
    const atOnce = code === RESTARTING && this.#failures === 0;
    this.#after(atOnce ? 0 : pause(this.#failures), () => this.#connect());
    this.#failures++;
    this.#owner.lost(code);
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

/** Half is random, so that a dead node's clients don't all return together. @param {number} failures */
export function pause(failures) {
  return (Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (1 + Math.random())) / 2;
}
