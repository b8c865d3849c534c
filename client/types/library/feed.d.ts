import type { Ask } from "./requests.js";
/** @import { Ask } from "./requests.js" */
/**
 * A list that the server sends whole at each change, for as long as anybody reads it.
 * @template Value
 */
export declare class Feed<Value> {
    #private;
    /** @param {string} type The request that follows the list. @param {Ask} ask */
    constructor(type: string, ask: Ask);
    /** @param {Value | undefined} value Absent when the socket is lost, and its following with it. */
    set(value: Value | undefined): void;
    /** @param {AbortSignal} [signal] @returns {AsyncGenerator<Value, void>} */
    read(signal?: AbortSignal): AsyncGenerator<Value, void>;
}
