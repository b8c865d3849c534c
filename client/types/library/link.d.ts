import type { Frame } from "./types.js";
/** A socket that notices its own death, and comes back. */
export declare class Link {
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
    /** The server does more than accept sockets, so the pauses start again from the shortest. */
    proven(): void;
    wake(): void;
    close(): void;
}
/** Half is random, so that a dead node's clients don't all return together. @param {number} failures */
export declare function pause(failures: number): number;
