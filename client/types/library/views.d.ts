import type { Push, Result, View } from "./types.js";
/** @import { Push, Result, View } from "./types.js" */
/** Every push that a view offers. @param {View} view @returns {Push[]} */
export declare function legalMoves({ phase, turn, seat, watching, board, hand, last, fill }: View): Push[];
/**
 * Whether a result's deal has the seal given at the deal, and the cards shown are its cards.
 * @param {string | undefined} seal
 * @param {Result} result
 */
export declare function sealHolds(seal: string | undefined, { deal, cards }: Result): boolean;
