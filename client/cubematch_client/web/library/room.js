import { emit, firstOf } from "./events.js";
import { ended, newestViews } from "./following.js";
import { Refused } from "./refused.js";
import { SealTracker } from "./seals.js";

/** @import { Emitter } from "./events.js" */
/** @import { Client } from "./client.js" */
/** @import { ReactionName, Push, Request, View } from "./types.js" */

const LEFT = { code: "closed", message: "You have left the room." };
const OFFER_ENDED = { code: "offer_ended", message: "The offer has ended: see `rematch_ended`." };

/**
 * Give a room its next view. This is not a method, so that it stays out of the public surface.
 * @internal @type {(room: Room, view: View, event: string) => void}
 */
export let show;

/** @typedef {Emitter<{change: string, reaction: string, gone: Refused | null}>} RoomEmitter */

/** A room that a client has joined. */
export class Room extends /** @type {RoomEmitter} */ (EventTarget) {
  #client;
  #ask;
  #seals = new SealTracker();

  /**
   * @internal
   * @param {string} code
   * @param {View} view
   * @param {Client} client
   * @param {(request: Request) => Promise<void>} ask
   */
  constructor(code, view, client, ask) {
    super();
    this.code = code;
    /** Replaced at each change, never altered. */
    this.view = view;
    /** The first seal that came for this round, whatever later views say. */
    this.seal = this.#sealOf(view);
    this.#client = client;
    this.#ask = ask;
  }

  /** @param {Push} push */
  push({ hole, face }) {
    return this.#ask({ type: "push", ply: this.view.ply, hole, face });
  }

  match() {
    return this.#ask({ type: "match", ply: this.view.ply });
  }

  resign() {
    return this.#ask({ type: "resign" });
  }

  /** Offer a draw. If your opponent's offer stands, this agrees to it. */
  offerDraw() {
    return this.#ask({ type: "draw", ply: this.view.ply });
  }

  /** Agree to your opponent's offer of a draw. This never makes an offer of your own. */
  acceptDraw() {
    return this.#ask({ type: "draw", ply: this.view.ply, accept: true });
  }

  /** Show your opponent a picture for a moment. @param {ReactionName} reaction */
  react(reaction) {
    return this.#ask({ type: "react", reaction });
  }

  /** End a game whose other player is absent, once the view's `claim_at` has come. */
  claim() {
    return this.#ask({ type: "claim" });
  }

  /**
   * Ask to play again, and wait until the opponent has too, or until the offer ends.
   * @param {{lapses?: boolean}} [options] `lapses` ends the offer when you leave or stay offline.
   * @returns {Promise<Room>}
   */
  async rematch({ lapses } = {}) {
    await this.#ask({ type: "rematch", lapses });
    await this.#until(({ next_room, rematch, seat }) => next_room || !rematch?.includes(seat));
    if (!this.view.next_room) throw new Refused(OFFER_ENDED);
    return this.#client.join(this.view.next_room);
  }

  /** Withdraw your offer, or refuse theirs. @param {"rematch" | "draw"} offer */
  decline(offer) {
    return this.#ask({ type: "decline", offer, ply: offer === "draw" ? this.view.ply : undefined });
  }

  /** For a watcher: wait for a rematch, and watch the same player there. Null if there is no key. */
  async watchRematch() {
    await this.#until((view) => view.next_room);
    return this.view.next_key ? this.#client.watch(this.view.next_key) : null;
  }

  /** Send your watchers away. The view gets a new `watch_key`. */
  unshare() {
    return this.#ask({ type: "unshare", key: this.view.watch_key ?? "" });
  }

  /** Stop hearing of this room, and keep the seat. */
  async leave() {
    // The only refusals say that there is nothing left to leave.
    if (!ended.has(this)) await this.#ask({ type: "leave" }).catch(() => {});
  }

  /** The present view, then always the newest, up to the one in which the game is over. */
  [Symbol.asyncIterator]() {
    return newestViews(this);
  }

  /** @param {(view: View) => unknown} wanted */
  async #until(wanted) {
    while (!wanted(this.view)) {
      if (ended.has(this)) throw ended.get(this) ?? new Refused(LEFT);
      await firstOf(this, ["change", "gone"]);
    }
  }

  /** A round that was first seen at its result has only the view's own seal. @param {View} view */
  #sealOf(view) {
    return this.#seals.see(view).seal ?? view.seal;
  }

  static {
    show = (room, view, event) => {
      room.seal = room.#sealOf(view);
      room.view = view;
      emit(room, "change", event);
    };
  }
}
