import type { Connection } from "./connection.js";
import type { Frame, Refusal, Request } from "./types.js";
export type Pending = {
    request: Request;
    settle: (reply: Frame) => void;
    /**
     * Once aborted, the request is sent no more.
     */
    signal?: AbortSignal;
};
export type Ask = (request: Request, signal?: AbortSignal) => Promise<any>;
/** The `key` by which the server knows a repeat of a request that makes something. */
export declare function repeatKey(): string;
/** Gets each request answered. They go one at a time, so that a retry can't change their order. */
export declare class RequestQueue {
    #private;
    /**
     * @param {Connection} connection
     * @param {{first(): Pending | undefined, storeFull(full: boolean): void}} owner `first` gives a
     *   request that must go before the caller's, such as `hello`.
     */
    constructor(connection: Connection, owner: {
        first(): Pending | undefined;
        storeFull(full: boolean): void;
    });
    /** @param {Request} request @param {AbortSignal} [signal] @returns {Promise<any>} The reply. */
    ask(request: Request, signal?: AbortSignal): Promise<any>;
    sendNext(): void;
    /** @param {Frame} frame One that has been handled already, so that its request sees its effect. */
    hear(frame: Frame): void;
    /** The socket is lost, so the request in flight is sent again on the next one. */
    rewind(): void;
    /** @param {Refusal} why */
    refuseAll(why: Refusal): void;
}
