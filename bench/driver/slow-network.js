// A phone's network, as a TCP relay on loopback. Every socket passes through, WebSockets included.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** One direction, which all the sockets share: bytes queue for it, and then take a while to cross. */
class Direction {
  bytes = 0;
  #freeAt = 0;

  constructor(/** @type {number} */ delayMs, /** @type {number} */ bytesPerMs) {
    this.delayMs = delayMs;
    this.bytesPerMs = bytesPerMs;
  }

  /** @param {import("node:net").Socket} from @param {import("node:net").Socket} to */
  carry(from, to, lateUntil = 0) {
    let delivered = Promise.resolve();
    const deliver = (size, action) => {
      const now = performance.now();
      this.bytes += size;
      this.#freeAt = Math.max(now, this.#freeAt) + size / this.bytesPerMs;
      const due = Math.max(this.#freeAt, lateUntil) + this.delayMs;
      delivered = delivered.then(() => sleep(Math.max(0, due - performance.now()))).then(action);
    };
    from.on("data", (data) => deliver(data.length, () => to.write(data)));
    from.on("end", () => deliver(0, () => to.end()));
    from.on("error", () => to.destroy());
  }
}

/**
 * @param {number} port Of the server.
 * @param {{roundTripMs: number, bitsPerSecond: number, handshakeMs: number}} conditions
 *   A new socket carries nothing for `handshakeMs`.
 */
export async function slowNetwork(port, { roundTripMs, bitsPerSecond, handshakeMs }) {
  const [up, down] = [0, 1].map(() => new Direction(roundTripMs / 2, bitsPerSecond / 8000));
  const options = { noDelay: true, allowHalfOpen: true };
  const network = { url: "", requests: 0, down };
  const relay = createServer(options, (near) => {
    const far = connect({ port, host: "127.0.0.1", ...options });
    near.on("data", (data) => {
      if (data.toString("latin1", 0, 4) === "GET ") network.requests++;
    });
    up.carry(near, far, performance.now() + handshakeMs);
    down.carry(far, near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  network.url = `http://127.0.0.1:${relay.address().port}/`;
  return network;
}
