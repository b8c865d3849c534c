import type { View } from "./types.js";
export type SealedRound = {
    seal: string;
    /**
     * The push made from this ply is one of the round's.
     */
    ply: number;
    /**
     * Absent until a view has said. A 0.1.0 server's views never do.
     */
    number?: number;
    /**
     * Whether the seal came before the round's line did.
     */
    inTime: boolean;
};
export type Finding = {
    /**
     * The first given for the view's round, unless that came with the result.
     */
    seal?: string;
    /**
     * Absent unless there is both a seal and a result.
     */
    holds?: boolean;
    /**
     * A later seal can be broken, but proves nothing by holding.
     */
    inTime: boolean;
};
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
export declare class SealTracker {
    #private;
    /**
     * @param {SealedRound[]} [kept] What an earlier tracker passed to its `keep`.
     * @param {(round: SealedRound) => void} [keep] Gets each round that is sealed in time, and gets
     *   it again if its number changes.
     */
    constructor(kept?: SealedRound[], keep?: (round: SealedRound) => void);
    /** @param {View} view @returns {Finding} */
    see(view: View): Finding;
}
