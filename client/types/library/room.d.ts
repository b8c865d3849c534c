import { Refused } from "./refused.js";
import type { Emitter } from "./events.js";
import type { ReactionName, Push, View } from "./types.js";
export type RoomEmitter = Emitter<{
    change: string;
    reaction: string;
    gone: Refused | null;
}>;
declare const Room_base: RoomEmitter;
/** @typedef {Emitter<{change: string, reaction: string, gone: Refused | null}>} RoomEmitter */
/** A room that a client has joined. */
export declare class Room extends /** @type {RoomEmitter} */ /** @type {RoomEmitter} */ Room_base {
    #private;
    code: string;
    /** Replaced at each change, never altered. */
    view: View;
    /** The first seal that came for this round, whatever later views say. */
    seal: string | undefined;
    /** @param {Push} push */
    push({ hole, face }: Push): Promise<void>;
    match(): Promise<void>;
    resign(): Promise<void>;
    /** Offer a draw. If your opponent's offer stands, this agrees to it. */
    offerDraw(): Promise<void>;
    /** Agree to your opponent's offer of a draw. This never makes an offer of your own. */
    acceptDraw(): Promise<void>;
    /** Show your opponent a picture for a moment. @param {ReactionName} reaction */
    react(reaction: ReactionName): Promise<void>;
    /** End a game whose other player is absent, once the view's `claim_at` has come. */
    claim(): Promise<void>;
    /**
     * Ask to play again, and wait until the opponent has too, or until the offer ends.
     * @param {{lapses?: boolean}} [options] `lapses` ends the offer when you leave or stay offline.
     * @returns {Promise<Room>}
     */
    rematch({ lapses }?: {
        lapses?: boolean;
    }): Promise<Room>;
    /** Withdraw your offer, or refuse theirs. @param {"rematch" | "draw"} offer */
    decline(offer: "rematch" | "draw"): Promise<void>;
    /** For a watcher: wait for a rematch, and watch the same player there. Null if there is no key. */
    watchRematch(): Promise<Room | null>;
    /** Send your watchers away. The view gets a new `watch_key`. */
    unshare(): Promise<void>;
    /** Stop hearing of this room, and keep the seat. */
    leave(): Promise<void>;
    /** The present view, then always the newest, up to the one in which the game is over. */
    [Symbol.asyncIterator](): AsyncGenerator<View, void, any>;
}
export {};
