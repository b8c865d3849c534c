import { ServerClock } from "./clock.js";
import { Connection } from "./connection.js";
import { Feed } from "./feed.js";
import { Notice } from "./notice.js";
import { FollowedParties } from "./parties.js";
import { JoinedRooms } from "./rooms.js";
import type { Client } from "./client.js";
import type { Ask } from "./requests.js";
import type { Room } from "./room.js";
import type { Identity, LiveGame, Lobby, Refusal } from "./types.js";
/** It keeps the client's public fields current. */
export declare class Session {
    #private;
    notice: Notice;
    parties: FollowedParties;
    rooms: JoinedRooms;
    /** @type {Connection} */
    connection: Connection;
    /** @type {Ask} */
    ask: Ask;
    /** @type {Feed<Lobby>} */
    lobby: Feed<Lobby>;
    /** @type {Feed<LiveGame[]>} */
    games: Feed<LiveGame[]>;
    /** @type {ServerClock} */
    clock: ServerClock;
    /** Emits `unqueued` and `wake`, for a wait in the queue. */
    queueNews: EventTarget;
    /** While true, a refused token stops the client, because it shows that the player is deleted. */
    forgetting: boolean;
    /**
     * @param {Client} client
     * @param {string | URL} url
     * @param {Identity} identity
     * @param {{status(): void, paired(room: Room): void, notice(): void}} on The client's events.
     */
    constructor(client: Client, url: string | URL, identity: Identity, on: {
        status(): void;
        paired(room: Room): void;
        notice(): void;
    });
    /** Disconnect for good, and refuse whatever is waiting. @param {Refusal} why */
    stop(why: Refusal): void;
}
