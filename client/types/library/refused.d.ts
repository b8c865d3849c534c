/** The server said no, or the client is `closed`. Treat an unknown `code` as a general error. */
export declare class Refused extends Error {
    code: string;
    room: string | undefined;
    cause: string | undefined;
    retry_ms: number | undefined;
    /** @param {{code: string, message: string, room?: string, cause?: string, retry_ms?: number}} refusal */
    constructor({ code, message, room, cause, retry_ms }: {
        code: string;
        message: string;
        room?: string;
        cause?: string;
        retry_ms?: number;
    });
}
