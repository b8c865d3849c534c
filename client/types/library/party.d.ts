import { Refused } from "./refused.js";
import type { Emitter } from "./events.js";
import type { Room } from "./room.js";
import type { Level, PartyView } from "./types.js";
export type PartyEmitter = Emitter<{
    change: null;
    game: Room;
    gone: Refused | null;
}>;
declare const Party_base: PartyEmitter;
/** @typedef {Emitter<{change: null, game: Room, gone: Refused | null}>} PartyEmitter */
/** A party that a client hosts, plays in or follows. */
export declare class Party extends /** @type {PartyEmitter} */ /** @type {PartyEmitter} */ Party_base {
    #private;
    code: string;
    /** Replaced at each change, never altered. */
    view: PartyView;
    /** Your newest game in this party, once one has come. @type {Room | undefined} */
    room: Room | undefined;
    /** Your own line of the standings, if you are a player. */
    get standing(): import("./types.js").Standing | undefined;
    /** As the host, deal the first games. */
    start(): Promise<void>;
    /** As the host, keep newcomers out, or let them in again. */
    lock(locked?: boolean): Promise<void>;
    /** As the host, pause the party, or let it go on. */
    pause(paused?: boolean): Promise<void>;
    /** As the host, end the party now. Games under way are drawn. */
    end(): Promise<void>;
    /** As the host, name a player. @param {string} player Their `id`. @param {string} name */
    rename(player: string, name: string): Promise<void>;
    /** As the host, send a player away for good. @param {string} player Their `id`. */
    remove(player: string): Promise<void>;
    /** As the host, add a house bot as a player. @param {Level} level */
    addBot(level: Level): Promise<void>;
    /** Be paired no more until you join again, and stop hearing of this party. */
    leave(): Promise<void>;
    /** Stop hearing of this party, and keep your place in it. */
    unfollow(): Promise<void>;
    /**
     * Each of your games, from the one under way, until the party is over. Whoever waits for a game
     * is present, so this also brings back a player whom the party has left out as `away`.
     * @returns {AsyncGenerator<Room, void>}
     */
    games(): AsyncGenerator<Room, void>;
    /** The present view, then always the newest, up to the one in which the party is over. */
    [Symbol.asyncIterator](): AsyncGenerator<PartyView, void, any>;
}
export {};
