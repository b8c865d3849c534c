import { Refused } from "./refused.js";
import type { Emitter } from "./events.js";
import type { Room } from "./room.js";
import type { Anchor, Career, Device, Friends, Identity, Invitation, Ladder } from "./types.js";
import type { PartyOptions, PartyResults, PastGame, Player, QueueOptions } from "./types.js";
import type { Ranked, Replay, RoomOptions, Subscription, PartySummary } from "./types.js";
export type ClientEmitter = Emitter<{
    status: null;
    paired: Room;
    notice: string | null;
}>;
declare const Client_base: ClientEmitter;
/** @import { Emitter } from "./events.js" */
/** @import { Room } from "./room.js" */
/** @import { Anchor, Career, Device, Friends, Identity, Invitation, Ladder } from "./types.js" */
/** @import { PartyOptions, PartyResults, PastGame, Player, QueueOptions } from "./types.js" */
/** @import { Ranked, Replay, RoomOptions, Subscription, PartySummary } from "./types.js" */
/** @typedef {Emitter<{status: null, paired: Room, notice: string | null}>} ClientEmitter */
/** One player's connection. */
export declare class Client extends /** @type {ClientEmitter} */ /** @type {ClientEmitter} */ Client_base {
    #private;
    /** Whether the server has welcomed the present socket. */
    online: boolean;
    /** Whether a request is waiting because the server's store is full. */
    storeFull: boolean;
    /** @type {Player | undefined} */
    player: Player | undefined;
    /** Secret. Keep it, to be this player again. @type {string | undefined} */
    token: string | undefined;
    /** The codes of this player's unfinished rooms, newest first. @type {string[]} */
    unfinished: string[];
    /** The server's key for Web Push, if it sends notifications. @type {string | undefined} */
    pushKey: string | undefined;
    /** Why the client has stopped for good, once it has. @type {Refused | undefined} */
    error: Refused | undefined;
    /**
     * Start connecting. Requests may be made at once.
     * @param {string | URL} url Such as `ws://localhost:8765/ws`.
     * @param {Identity} [identity]
     */
    constructor(url: string | URL, { token, name, bot, transfer, card, device, keepToken }?: Identity);
    /** How many sockets in a row have failed to open. */
    get failedConnects(): number;
    /** The operator's announcement, while it stands. Show it as text, never as markup. */
    get notice(): string | undefined;
    /** Whether the operator has closed the server to new games. */
    get serverClosed(): boolean;
    /** Make a room, or challenge a friend or a bot to one. @param {RoomOptions} [options] */
    create(options?: RoomOptions): Promise<Room>;
    /** Refuse a challenge, or withdraw yours, without joining its room. @param {string} code */
    declineChallenge(code: string): Promise<void>;
    /** What a code invites you to. It takes no seat. @param {string} code @returns {Promise<Invitation>} */
    peek(code: string): Promise<Invitation>;
    /** Take the free seat of a room, or return to yours. @param {string} code */
    join(code: string): Promise<Room>;
    /** Follow the side whose `watch_key` this is. @param {string} key */
    watch(key: string): Promise<Room>;
    /**
     * Wait for the room that the queue pairs you into, or has already. Aborting withdraws the ticket.
     * @param {QueueOptions & {signal?: AbortSignal, onDelay?: (seconds: number) => void}} [options]
     */
    quickMatch({ signal, onDelay, ...options }?: QueueOptions & {
        signal?: AbortSignal;
        onDelay?: (seconds: number) => void;
    }): Promise<Room>;
    /** Who is waiting: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
    lobby({ signal }?: {
        signal?: AbortSignal;
    }): AsyncGenerator<import("./types.js").Lobby, void, any>;
    /** Your unfinished games: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
    games({ signal }?: {
        signal?: AbortSignal;
    }): AsyncGenerator<import("./types.js").LiveGame[], void, any>;
    /**
     * As a declared bot, be listed in the lobby, and get each challenge to you once.
     * @param {{signal?: AbortSignal}} [options]
     */
    challenges({ signal }?: {
        signal?: AbortSignal;
    }): AsyncGenerator<import("./types.js").LiveGame, void, any>;
    /** Host a party. You play in it only if you also join it. @param {PartyOptions} options */
    createParty(options: PartyOptions): Promise<import("./party.js").Party>;
    /** Play in a party, or return to it. @param {string} code */
    joinParty(code: string): Promise<import("./party.js").Party>;
    /** See a party without playing, or return to one as its host. @param {string} code */
    followParty(code: string): Promise<import("./party.js").Party>;
    /** The parties that you host or play in, or once did. @returns {Promise<PartySummary[]>} */
    parties(): Promise<PartySummary[]>;
    /** @param {string} key A finished party's `results_key`. @returns {Promise<PartyResults>} */
    partyResults(key: string): Promise<PartyResults>;
    /** @param {Ladder} [ladder] @returns {Promise<Ranked[]>} */
    leaderboard(ladder?: Ladder): Promise<Ranked[]>;
    /** The house bots' fixed ratings on the bots' ladder. @returns {Promise<Anchor[]>} */
    anchors(): Promise<Anchor[]>;
    /** Your results and rank. A 0.1.0 server has none. @returns {Promise<Career | undefined>} */
    career(): Promise<Career | undefined>;
    /** Your finished games, newest first. @returns {AsyncGenerator<PastGame, void>} */
    history(): AsyncGenerator<PastGame, void>;
    /** A finished game. @param {string} key @param {number} [round] From 0. @returns {Promise<Replay>} */
    replay(key: string, round?: number): Promise<Replay>;
    /** Your friends, and whom you have blocked. @returns {Promise<Friends>} */
    friends(): Promise<Friends>;
    /** Take a friend off your list for good. @param {string} player Their `id`. */
    unfriend(player: string): Promise<void>;
    /** Never be seated with this player again. @param {string} player Their `id`. */
    block(player: string): Promise<void>;
    /** @param {string} player Their `id`. */
    unblock(player: string): Promise<void>;
    /** Ask for Web Push notifications on this device. @param {Subscription} subscription */
    subscribe({ endpoint, p256dh, auth, language }: Subscription): Promise<void>;
    unsubscribe(): Promise<void>;
    /** `player`, brought up to date. @returns {Promise<Player>} */
    profile(): Promise<Player>;
    /** @param {string} name @returns {Promise<Player>} */
    rename(name: string): Promise<Player>;
    /** @param {number} [picture] A character. Left out, you have none. @returns {Promise<Player>} */
    setPicture(picture?: number): Promise<Player>;
    /** A one-time code for another device. @returns {Promise<{code: string, expires: number}>} */
    transfer(): Promise<{
        code: string;
        expires: number;
    }>;
    /** The code of a new player card, which replaces any earlier card. @returns {Promise<string>} */
    newCard(): Promise<string>;
    /** @returns {Promise<Device[]>} */
    devices(): Promise<Device[]>;
    /** End a device's token. If it is this one, the client closes. @param {string} device Its `id`. */
    signOut(device: string): Promise<Device[]>;
    /** Resign your games, delete yourself and your history, and close. */
    forget(): Promise<void>;
    /** The server's clock, to set against a view's `deadline`. */
    now(): number;
    /** Check the connection, or reconnect, without waiting: for when a device wakes or finds a network. */
    wake(): void;
    /** Disconnect for good. Seats are kept. */
    close(): void;
}
export {};
