import { emit, firstOf } from "./events.js";

/** @import { Ask } from "./requests.js" */

/**
 * A list that the server sends whole at each change, for as long as anybody reads it.
 * @template Value
 */
export class Feed {
  /** The newest that this socket has heard. @type {Value | undefined} */
  #newest;
  #readers = 0;
  #changes = new EventTarget();
  #type;
  #ask;

  /** @param {string} type The request that follows the list. @param {Ask} ask */
  constructor(type, ask) {
    this.#type = type;
    this.#ask = ask;
  }

  /** @param {Value | undefined} value Absent when the socket is lost, and its following with it. */
  set(value) {
    this.#newest = value;
    emit(this.#changes, "change");
  }

  /** @param {AbortSignal} [signal] @returns {AsyncGenerator<Value, void>} */
  async *read(signal) {
    this.#readers++;
    try {
      while (true) {
        await this.#ask({ type: this.#type }, signal);
        while (this.#newest && !signal?.aborted) {
          const value = this.#newest;
          yield value;
          if (value === this.#newest) await firstOf(this.#changes, ["change"], signal);
        }
      }
    } finally {
      if (--this.#readers === 0) this.#ask({ type: this.#type, follow: false }).catch(() => {});
    }
  }
}
