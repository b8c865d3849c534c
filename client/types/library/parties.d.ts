import { Party } from "./party.js";
import type { Client } from "./client.js";
import type { Ask, Pending } from "./requests.js";
import type { Room } from "./room.js";
import type { Frame, PartyView, Refusal, Request } from "./types.js";
/** The parties that a client follows. It keeps their views current, and hands them their games. */
export declare class FollowedParties {
    #private;
    /** @param {Client} client @param {Ask} ask */
    constructor(client: Client, ask: Ask);
    /** @param {Request} request One whose reply is a `party`. @returns {Promise<Party>} */
    enter(request: Request): Promise<Party>;
    /** @param {PartyView & Frame} frame */
    hear({ type, re, ...view }: PartyView & Frame): void;
    /** @param {Room} room One that has been joined, and may be a party's game. */
    deal(room: Room): void;
    /** The request for a party that this socket does not follow yet. @returns {Pending | undefined} */
    rejoin(): Pending | undefined;
    fallBehind(): void;
    /** @param {Refusal} why */
    endAll(why: Refusal): void;
}
