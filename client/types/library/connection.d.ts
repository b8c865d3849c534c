import type { Frame } from "./types.js";
/** A WebSocket that detects when it has gone dead, and reconnects with backoff. */
export declare class Connection {
    #private;
    /** How many sockets in a row have failed to open. */
    failedConnects: number;
    /**
     * @param {string | URL} url
     * @param {{opened(): void, heard(frame: Frame): void, lost(code: number): void}} owner
     */
    constructor(url: string | URL, owner: {
        opened(): void;
        heard(frame: Frame): void;
        lost(code: number): void;
    });
    get open(): boolean;
    /** @param {string} text */
    send(text: string): void;
    /** Call this on `welcome`, not on open: an overloaded server accepts sockets and then closes them. */
    resetBackoff(): void;
    wake(): void;
    close(): void;
}
/** Half is random, so that a dead node's clients don't all return together. @param {number} failures */
export declare function pause(failures: number): number;
