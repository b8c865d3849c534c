// The least that a server can do to have each move in Redis: a room's key holds its deal, and a
// move adds three bytes to it. One process owns a room, so nothing is compared. Only what Redis
// says to these two commands is parsed, which is cheaper than any client library.

import { once } from "node:events";
import { createConnection } from "node:net";

const KEEP_SECONDS = String(4 * 24 * 60 * 60);
const [NEWLINE, ERROR] = Buffer.from("\n-");

const bulk = (/** @type {string} */ text) => `$${text.length}\r\n${text}\r\n`;

/** As a room's key holds it. @param {number} type @param {number} seat */
export const moveText = (type, seat, hole = 0, face = 0) =>
  String.fromCharCode(48 + 2 * type + seat, 65 + hole, 65 + face);

export class Saves {
  #socket;
  #unsent = "";
  /** @type {(() => void)[]} */
  #waiting = [];

  /** @param {string} path Of Redis's Unix socket. */
  async connect(path) {
    const onread = {
      buffer: Buffer.alloc(64 * 1024),
      callback: (length, bytes) => this.#hear(length, bytes),
    };
    this.#socket = createConnection({ path, onread });
    await once(this.#socket, "connect");
    return this;
  }

  /** @param {string} room @param {string} deal @param {() => void} saved */
  deal(room, deal, saved) {
    this.#send(`*5\r\n${["SET", room, deal, "EX", KEEP_SECONDS].map(bulk).join("")}`, saved);
  }

  /** @param {string} room @param {string} move @param {() => void} saved */
  move(room, move, saved) {
    this.#send(`*3\r\n$6\r\nAPPEND\r\n${bulk(room)}${bulk(move)}`, saved);
  }

  /** All that one turn of the event loop saves goes in one write. */
  #send(command, saved) {
    if (!this.#unsent) setImmediate(this.#flush);
    this.#unsent += command;
    this.#waiting.push(saved);
  }

  #flush = () => {
    this.#socket.write(this.#unsent, "latin1");
    this.#unsent = "";
  };

  /** Each reply is one line. */
  #hear(length, bytes) {
    let replies = 0;
    for (let at = 0; at < length; at++) {
      if (bytes[at] === NEWLINE) replies++;
      else if (bytes[at] === ERROR) throw new Error(bytes.toString("latin1", at, length));
    }
    for (const saved of this.#waiting.splice(0, replies)) saved();
  }
}
