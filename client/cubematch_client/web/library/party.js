import { firstOf } from "./events.js";
import { ended, newestViews } from "./following.js";
import { Refused } from "./refused.js";
import { repeatKey } from "./requests.js";

/** @import { Emitter } from "./events.js" */
/** @import { Client } from "./client.js" */
/** @import { Room } from "./room.js" */
/** @import { Level, PartyView, Request } from "./types.js" */

const LEFT = { code: "closed", message: "You have left the party." };

/** @typedef {Emitter<{change: null, game: Room, gone: Refused | null}>} PartyEmitter */

/** A party that a client hosts, plays in or follows. */
export class Party extends /** @type {PartyEmitter} */ (EventTarget) {
  /** Your newest game in this party, once one has come. @type {Room | undefined} */
  room;
  #client;
  #ask;
  #leaving = false;

  /**
   * @internal
   * @param {PartyView} view
   * @param {Client} client
   * @param {(request: Request) => Promise<void>} ask
   */
  constructor(view, client, ask) {
    super();
    this.code = view.party;
    /** Replaced at each change, never altered. */
    this.view = view;
    this.#client = client;
    this.#ask = ask;
  }

  /** Your own line of the standings, if you are a player. */
  get standing() {
    return this.view.standings.find(({ id }) => id && id === this.#client.player?.id);
  }

  /** As the host, deal the first games. */
  start() {
    return this.#command({ type: "start_party" });
  }

  /** As the host, keep newcomers out, or let them in again. */
  lock(locked = true) {
    return this.#command({ type: "lock_party", locked });
  }

  /** As the host, pause the party, or let it go on. */
  pause(paused = true) {
    return this.#command({ type: "pause_party", paused });
  }

  /** As the host, end the party now. Games under way are drawn. */
  end() {
    return this.#command({ type: "end_party" });
  }

  /** As the host, name a player. @param {string} player Their `id`. @param {string} name */
  rename(player, name) {
    return this.#command({ type: "rename_in_party", player, name });
  }

  /** As the host, send a player away for good. @param {string} player Their `id`. */
  remove(player) {
    return this.#command({ type: "remove_from_party", player });
  }

  /** As the host, add a house bot as a player. @param {Level} level */
  addBot(level) {
    return this.#command({ type: "add_to_party", bot: level, key: repeatKey() });
  }

  /** Be paired no more until you join again, and stop hearing of this party. */
  async leave() {
    if (ended.has(this)) return;
    this.#leaving = true;
    if (this.standing && this.view.phase !== "over") await this.#ask({ type: "leave_party" });
    await this.unfollow();
  }

  /** Stop hearing of this party, and keep your place in it. */
  async unfollow() {
    // The only refusals say that there is nothing left to follow.
    if (!ended.has(this)) await this.#ask({ type: "follow_party", follow: false }).catch(() => {});
  }

  /**
   * Each of your games, from the one under way, until the party is over. Whoever waits for a game
   * is present, so this also brings back a player whom the party has left out as `away`.
   * @returns {AsyncGenerator<Room, void>}
   */
  async *games() {
    let given = this.room?.view.phase === "over" ? this.room : undefined;
    while (!ended.has(this) && this.view.phase !== "over") {
      if (this.room && this.room !== given) {
        given = this.room;
        yield given;
        continue;
      }
      const news = firstOf(this, ["change", "game", "gone"]);
      const leftOut = this.standing?.state === "away" && !this.#leaving;
      if (leftOut) await this.#client.joinParty(this.code);
      await news;
    }
    if (ended.get(this)) throw ended.get(this);
  }

  /** The present view, then always the newest, up to the one in which the party is over. */
  [Symbol.asyncIterator]() {
    return newestViews(this);
  }

  /** @param {Request} request */
  async #command(request) {
    if (ended.has(this)) throw ended.get(this) ?? new Refused(LEFT);
    await this.#ask(request);
  }
}
