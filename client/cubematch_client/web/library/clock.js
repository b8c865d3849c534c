/** Timers drift by less than this between two readings. */
const JUMP_MS = 1000;

/**
 * The server's clock. It runs on the device's monotonic one, which no correction moves, but which
 * may stand still while the device sleeps. Sleep and a correction look alike from here: the wall
 * clock jumps against the monotonic one. So after a jump, only the server can say what time it is.
 */
export class ServerClock {
  #skew = Date.now() - performance.now();
  #offset = this.#skew;
  #askServer;

  /** @param {() => void} askServer Makes the server send its time. */
  constructor(askServer) {
    this.#askServer = askServer;
  }

  now() {
    this.#checkForJump();
    return Math.round(performance.now() + this.#offset);
  }

  /** @param {number} now From a frame, which may have lain unread while the device slept. */
  set(now) {
    this.#offset = now - performance.now();
    this.#checkForJump();
  }

  #checkForJump() {
    const before = this.#skew;
    this.#skew = Date.now() - performance.now();
    if (Math.abs(this.#skew - before) > JUMP_MS) this.#askServer();
  }
}
