/** What the operator has to say, for as long as it stands. */
export declare class Notice {
    #private;
    /** @type {string | undefined} */
    text: string | undefined;
    closed: boolean;
    /** @param {() => void} changed */
    constructor(changed: () => void);
    /** @param {{text?: string, until?: number, closed?: boolean}} frame @param {number} now */
    hear({ text, until, closed }?: {
        text?: string;
        until?: number;
        closed?: boolean;
    }, now?: number): void;
    /**
     * A notice follows `welcome`. If none has by a later reply, it ended while the client was offline.
     * @param {() => Promise<unknown>} ping
     */
    endUnlessRepeated(ping: () => Promise<unknown>): Promise<void>;
}
