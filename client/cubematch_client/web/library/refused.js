/** The server said no, or the client is `closed`. Treat an unknown `code` as a general error. */
export class Refused extends Error {
  /** @param {{code: string, message: string, room?: string, cause?: string, retry_ms?: number}} refusal */
  constructor({ code, message, room, cause, retry_ms }) {
    super(message);
    this.name = "Refused";
    this.code = code;
    this.room = room;
    this.cause = cause;
    this.retry_ms = retry_ms;
  }
}
