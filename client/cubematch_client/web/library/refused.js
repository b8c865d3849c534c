/** The server said no, or the client is `closed`. Treat an unknown `code` as a general error. */
export class Refused extends Error {
  /** @param {{code: string, message: string, room?: string, cause?: string}} refusal */
  constructor({ code, message, room, cause }) {
    super(message);
    this.name = "Refused";
    this.code = code;
    this.room = room;
    this.cause = cause;
  }
}
