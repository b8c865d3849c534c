// Which seal each round must be held to, whatever the server says later.
// `_seals.py` is the same in Python, and one table of cases tests both.

import { sealHolds } from "./views.js";

/** @import { View } from "./types.js" */

/**
 * @typedef {object} SealedRound A round's first seal, and how far the round is known to reach.
 * @property {string} seal
 * @property {number} ply The push made from this ply is one of the round's.
 * @property {number} [number] Absent until a view has said. A 0.1.0 server's views never do.
 * @property {boolean} inTime Whether the seal came before the round's line did.
 */

/**
 * @typedef {object} Finding What a tracker makes of one view.
 * @property {string} [seal] The first given for the view's round, unless that came with the result.
 * @property {boolean} [holds] Absent unless there is both a seal and a result.
 * @property {boolean} inTime A later seal can be broken, but proves nothing by holding.
 */

/** Sees each view of one room in turn. */
export class SealTracker {
  #rounds;
  #keep;
  #classic = false;

  /**
   * @param {SealedRound[]} [kept] What an earlier tracker passed to its `keep`.
   * @param {(round: SealedRound) => void} [keep] Gets each round that is sealed in time, and gets
   *   it again if its number changes.
   */
  constructor(kept = [], keep = () => {}) {
    this.#rounds = [...kept];
    this.#keep = keep;
  }

  /** @param {View} view @returns {Finding} */
  see(view) {
    const { mode, phase, ply, round: number, seal, result } = view;
    this.#classic ||= mode === "classic";
    const pushing = phase === "opening" || phase === "playing";
    const reach = pushing ? ply : ply - 1;
    const rounds = this.#rounds.filter((known) => this.#mayBeIn(known, view));
    for (const known of rounds) this.#extend(known, reach, number);
    if (!rounds.length) {
      if (!seal || result) return { inTime: false };
      rounds.push(this.#begin({ seal, ply: reach, number, inTime: pushing }));
    }
    // An honest result fits one round. If it fits more, the server may not pick their seal.
    const broken = result && rounds.find((known) => !sealHolds(known.seal, result));
    const judged = broken ?? rounds[0];
    return { seal: judged.seal, holds: result && !broken, inTime: judged.inTime };
  }

  /**
   * A server can lie in any field, so a round is left only when every field agrees.
   * @param {SealedRound} known
   * @param {View} view
   */
  #mayBeIn(known, { phase, ply, round, seal, result }) {
    if (this.#classic || (round ?? Infinity) <= (known.number ?? -1)) return true;
    if (result) return ply - (result.pushes?.length ?? 0) <= known.ply;
    const openedBy = phase === "playing" || phase === "calling" ? ply - 1 : ply;
    return openedBy <= known.ply || seal === known.seal;
  }

  /** @param {SealedRound} round */
  #begin(round) {
    this.#rounds.push(round);
    if (round.inTime) this.#keep(round);
    return round;
  }

  /** @param {SealedRound} known @param {number} ply */
  #extend(known, ply, number = -1) {
    known.ply = Math.max(known.ply, ply);
    if (number <= (known.number ?? -1)) return;
    known.number = number;
    if (known.inTime) this.#keep(known);
  }
}
