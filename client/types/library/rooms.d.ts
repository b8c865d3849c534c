import { Room } from "./room.js";
import type { Client } from "./client.js";
import type { Ask, Pending } from "./requests.js";
import type { Frame, Refusal, Request, RoomOptions } from "./types.js";
/** The rooms that a client has joined. It keeps their views, and the client's `unfinished`, current. */
export declare class JoinedRooms {
    #private;
    /**
     * @param {Client} client
     * @param {Ask} ask
     * @param {(room: Room, paired: boolean) => void} onJoined Gets each room that comes whole.
     */
    constructor(client: Client, ask: Ask, onJoined: (room: Room, paired: boolean) => void);
    /** @param {Request} request One whose reply is a `room`. @returns {Promise<Room>} */
    enter(request: Request): Promise<Room>;
    /** @param {RoomOptions} options */
    create(options: RoomOptions): Promise<Room>;
    /** @param {Frame} frame */
    hear(frame: Frame): void;
    /** The request for the newest room whose view may be behind. @returns {Pending | undefined} */
    rejoin(): Pending | undefined;
    fallBehind(): void;
    /** @param {Refusal} why */
    endAll(why: Refusal): void;
}
