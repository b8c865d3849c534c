/** A longer delay overflows `setTimeout`, which then fires at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** What the operator has to say, for as long as it stands. */
export class Notice {
  /** @type {string | undefined} */
  text;
  closed = false;
  #heard = 0;
  /** @type {number | undefined} */
  #timer;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {{text?: string, until?: number, closed?: boolean}} frame @param {number} now */
  hear({ text, until = Infinity, closed = false } = {}, now = 0) {
    this.#heard++;
    clearTimeout(this.#timer);
    const left = text ? until - now : 0;
    if (left > 0 && left < LONGEST_DELAY_MS) {
      this.#timer = setTimeout(() => this.#set(undefined, closed), left);
    }
    this.#set(left > 0 ? text : undefined, closed);
  }

  /**
   * A notice follows `welcome`. If none has by a later reply, it ended while the client was offline.
   * @param {() => Promise<unknown>} ping
   */
  async endUnlessRepeated(ping) {
    if (!this.text && !this.closed) return;
    const heard = this.#heard;
    await ping().catch(() => {});
    if (heard === this.#heard) this.hear();
  }

  /** @param {string | undefined} text @param {boolean} closed */
  #set(text, closed) {
    if (text === this.text && closed === this.closed) return;
    Object.assign(this, { text, closed });
    this.#changed();
  }
}
