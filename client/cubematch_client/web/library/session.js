// What keeps a client signed in and up to date, over one socket after another. A `Connection` keeps a
// socket alive, a `RequestQueue` gets each request answered, and each frame goes to its owner here.

import { ServerClock } from "./clock.js";
import { Connection } from "./connection.js";
import { emit } from "./events.js";
import { Feed } from "./feed.js";
import { Notice } from "./notice.js";
import { FollowedParties } from "./parties.js";
import { Refused } from "./refused.js";
import { RequestQueue } from "./requests.js";
import { JoinedRooms } from "./rooms.js";

/** @import { Client } from "./client.js" */
/** @import { Ask, Pending } from "./requests.js" */
/** @import { Room } from "./room.js" */
/** @import { Frame, Identity, LiveGame, Lobby, Refusal, Welcome } from "./types.js" */

const PROTOCOL = 1;

/**
 * Why the server will refuse the token, by the code with which it closed the socket.
 * @type {Record<number, string | undefined>}
 */
const DISMISSALS = { 1000: "deleted", 4001: "signed_out" };

/** It keeps the client's public fields current. */
export class Session {
  /** @type {Ask} */
  ask = (request, signal) =>
    this.#client.error ? Promise.reject(this.#client.error) : this.#requests.ask(request, signal);
  /** @type {Feed<Lobby>} */
  lobby = new Feed("lobby", this.ask);
  /** @type {Feed<LiveGame[]>} */
  games = new Feed("games", this.ask);
  /** @type {ServerClock} */
  clock = new ServerClock(() => this.#client.online && this.connection.wake());
  /** Emits `unqueued` and `wake`, for a wait in the queue. */
  queueNews = new EventTarget();
  /** While true, a refused token stops the client, because it shows that the player is deleted. */
  forgetting = false;

  #client;
  #on;
  #requests;
  #identity;
  /** @type {string | undefined} */
  #dismissal;

  /**
   * @param {Client} client
   * @param {string | URL} url
   * @param {Identity} identity
   * @param {{status(): void, paired(room: Room): void, notice(): void}} on The client's events.
   */
  constructor(client, url, identity, on) {
    this.#client = client;
    this.#on = on;
    this.#identity = identity;
    this.notice = new Notice(on.notice);
    this.parties = new FollowedParties(client, this.ask);
    this.rooms = new JoinedRooms(client, this.ask, (room, paired) =>
      paired ? on.paired(room) : this.parties.deal(room),
    );
    /** @type {Connection} */
    this.connection = new Connection(url, {
      opened: () => this.#requests.sendNext(),
      heard: (frame) => this.#hear(frame),
      lost: (code) => {
        this.#dismissal ??= DISMISSALS[code];
        this.#goOffline();
      },
    });
    this.#requests = new RequestQueue(this.connection, {
      first: () => (client.online ? (this.rooms.rejoin() ?? this.parties.rejoin()) : this.#hello()),
      storeFull: (full) => {
        if (full === client.storeFull) return;
        client.storeFull = full;
        on.status();
      },
    });
  }

  /** Disconnect for good, and refuse whatever is waiting. @param {Refusal} why */
  stop(why) {
    if (this.#client.error) return;
    this.#client.error = new Refused(why);
    this.connection.close();
    this.#requests.refuseAll(why);
    this.rooms.endAll(why);
    this.parties.endAll(why);
    this.notice.hear();
    this.#goOffline();
  }

  /** @returns {Pending} */
  #hello() {
    const client = this.#client;
    const { token } = client;
    const { name, keepToken, ...fields } = this.#identity;
    // After the first `hello`, a name would undo a rename.
    const naming = client.player ? {} : { name };
    return {
      request: { type: "hello", protocols: [PROTOCOL], token, ...fields, ...naming },
      settle: (reply) => {
        if (reply.type !== "error") return;
        if (reply.code !== "bad_token" || token === undefined) return this.stop(reply);
        const why = { ...reply, cause: this.#dismissal };
        if (keepToken || this.forgetting) return this.stop(why);
        // Start again as a new guest, who must not join the old player's rooms as a stranger.
        client.token = client.player = undefined;
        this.rooms.endAll(why);
        this.parties.endAll(why);
      },
    };
  }

  /** @param {Frame} frame */
  #hear(frame) {
    if ("now" in frame && typeof frame.now === "number") this.clock.set(frame.now);
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "profile") this.#client.player = frame.player;
    else if (frame.type === "lobby") this.lobby.set(lobbyOf(frame));
    else if (frame.type === "games") this.games.set(frame.games);
    else if (frame.type === "unqueued") emit(this.queueNews, "unqueued");
    else if (frame.type === "party") this.parties.hear(frame);
    else if (frame.type === "notice") this.notice.hear(frame, this.clock.now());
    else this.rooms.hear(frame);
    this.#requests.hear(frame);
  }

  /** @param {Welcome} welcome */
  #welcome({ player, token, rooms: unfinished, push_key: pushKey }) {
    // A 0.1.0 node ignores a card, and welcomes a new guest.
    if (this.#identity.card !== undefined && player.card_made === undefined) {
      const message = "This node of the server can't read player cards yet.";
      return this.stop({ type: "error", code: "not_yet", message });
    }
    Object.assign(this.#client, { online: true, player, token, unfinished, pushKey });
    this.#dismissal = undefined;
    // The token takes the place of either code.
    this.#identity.transfer = this.#identity.card = undefined;
    this.connection.resetBackoff();
    this.notice.endUnlessRepeated(() => this.ask({ type: "ping" }));
    this.#on.status();
  }

  #goOffline() {
    this.#requests.rewind();
    this.rooms.fallBehind();
    this.parties.fallBehind();
    this.lobby.set(undefined);
    this.games.set(undefined);
    this.#client.online = this.#client.storeFull = false;
    this.#on.status();
  }
}

/** @param {Omit<Lobby, "bots"> & Partial<Lobby>} frame @returns {Lobby} */
function lobbyOf({ tables, pools, bots = [] }) {
  return { tables, pools, bots };
}
