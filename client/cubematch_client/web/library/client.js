// A `Link` keeps a socket alive, the `Client` gets each request answered and keeps its views
// current, and a player holds a `Room`.

import { emit, firstOf } from "./events.js";
import { merge } from "./json.js";
import { Link, pause } from "./link.js";
import { waitForPairing } from "./queue.js";
import { Refused } from "./refused.js";
import { end, Room, show } from "./room.js";

/** @import { Change, Frame, Lobby, PastGame, Player, Ranked, Refusal } from "./types.js" */
/** @import { Replay, Request, RoomOptions, Snapshot, View, Welcome, Wish } from "./types.js" */

const PROTOCOL = 1;
const MAX_FRAME_BYTES = 4096;
/** Each is joined again after a reconnect, so a bot's old games would hold up its live one. */
const FINISHED_ROOMS_KEPT = 8;

/** One player's connection. Events: `status` and `paired`. */
export class Client extends EventTarget {
  /** Whether the server has welcomed the present socket. */
  online = false;
  /** Whether a request is waiting because the server's store is full. */
  storeFull = false;
  /** @type {Player | undefined} */
  player;
  /** Secret. Keep it, to be this player again. @type {string | undefined} */
  token;
  /** The codes of this player's unfinished rooms, newest first. @type {string[]} */
  unfinished = [];
  /** Why the client has stopped for good, once it has. @type {Refused | undefined} */
  error;

  /**
   * @typedef {object} Errand A request, and what to do with its final reply.
   * @property {Request} request
   * @property {(reply: Frame) => void} settle
   * @property {AbortSignal} [signal] Once aborted, the request is sent no more.
   */
  /** What the caller has asked for. Each stays until it is answered. @type {Errand[]} */
  #errands = [];
  /** One at a time, so that a retry can't change the order. @type {Errand | undefined} */
  #inFlight;
  #id = 0;
  #retries = 0;
  /** @type {number | undefined} */
  #retryTimer;
  /**
   * A room has no `seq` while its view may be behind. `key` is the one that it is watched by.
   * @type {Map<string, {room: Room, seq?: number, key?: string}>}
   */
  #joined = new Map();
  #clockOffset = 0;
  /** The newest that this socket has heard. @type {Lobby | undefined} */
  #lobby;
  #lobbyReaders = 0;
  /** Events for the client's own waits: `lobby`, `unqueued` and `wake`. */
  #news = new EventTarget();
  /** For the first `hello` only: a code works once, and a name would undo a later rename. */
  #introduction;
  #bot;
  #link;

  /**
   * Start connecting. Requests may be made at once.
   * @param {string | URL} url Such as `ws://localhost:8000/ws`.
   * @param {{token?: string, name?: string, bot?: boolean, transfer?: string}} [identity]
   */
  constructor(url, { token, name, bot, transfer } = {}) {
    super();
    this.token = token;
    this.#introduction = { name, transfer };
    this.#bot = bot;
    this.#link = new Link(url, {
      opened: () => this.#sendNext(),
      heard: (frame) => this.#hear(frame),
      lost: () => this.#goOffline(),
    });
  }

  /** Make a room and take seat 0. @param {RoomOptions} [options] */
  create(options = {}) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    return this.#enter({ ...options, type: "create", key });
  }

  /** Take the free seat of a room, or return to yours. @param {string} code */
  join(code) {
    return this.#enter({ type: "join", room: code });
  }

  /** Follow the side whose `watch_key` this is. @param {string} key */
  async watch(key) {
    const room = await this.#enter({ type: "watch", key });
    const joined = this.#joined.get(room.code);
    if (joined) joined.key = key;
    return room;
  }

  /**
   * Wait for the room that the queue pairs you into, or has already. Aborting withdraws the ticket.
   * @param {Wish & {signal?: AbortSignal, onDelay?: (seconds: number) => void}} [options]
   */
  quickMatch({ signal, onDelay, ...wish } = {}) {
    return waitForPairing(this, this.#ask.bind(this), this.#news, { wish, signal, onDelay });
  }

  /** Who is waiting: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
  async *lobby({ signal } = {}) {
    this.#lobbyReaders++;
    try {
      while (true) {
        await this.#ask({ type: "lobby" }, signal);
        while (this.#lobby && !signal?.aborted) {
          const lobby = this.#lobby;
          yield lobby;
          if (lobby === this.#lobby) await firstOf(this.#news, ["lobby"], signal);
        }
      }
    } finally {
      if (--this.#lobbyReaders === 0) this.#ask({ type: "lobby", follow: false }).catch(() => {});
    }
  }

  /** @param {string} [ladder] `people` or `bots`. @returns {Promise<Ranked[]>} */
  async leaderboard(ladder) {
    return (await this.#ask({ type: "leaderboard", ladder })).players;
  }

  /** Your finished games, newest first. @returns {AsyncGenerator<PastGame, void>} */
  async *history() {
    let page;
    do {
      page = await this.#ask({ type: "history", before: page?.next });
      yield* page.games;
    } while (page.next);
  }

  /** @param {string} key @param {number} [number] Of a round. @returns {Promise<Replay>} */
  async replay(key, number) {
    const { game, round } = await this.#ask({ type: "replay", key, round: number });
    return { game, round };
  }

  /** `player`, brought up to date. @returns {Promise<Player>} */
  async profile() {
    return (await this.#ask({ type: "profile" })).player;
  }

  /** @param {string} name @returns {Promise<Player>} */
  async rename(name) {
    return (await this.#ask({ type: "rename", name })).player;
  }

  /** A one-time code for another device. @returns {Promise<{code: string, expires: number}>} */
  async transfer() {
    const { code, expires } = await this.#ask({ type: "transfer" });
    return { code, expires };
  }

  /** Resign your games, delete yourself and your history, and close. */
  async forget() {
    await this.#ask({ type: "forget" });
    this.close();
  }

  /** The server's clock, to set against a view's `deadline`. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Check the link, or reconnect, without waiting: for when a device wakes or finds a network. */
  wake() {
    if (!this.error) this.#link.wake();
    emit(this.#news, "wake");
  }

  /** Disconnect for good. Seats are kept. */
  close() {
    this.#stop({ type: "error", code: "closed", message: "The client is closed." });
  }

  /** @param {Request} request @returns {Promise<Room>} */
  async #enter(request) {
    const { room: code } = await this.#ask(request);
    const joined = this.#joined.get(code);
    if (joined) return joined.room;
    throw this.error ?? new Refused({ code: "no_such_room", message: "The room is gone." });
  }

  /** @param {Request} request @param {AbortSignal} [signal] @returns {Promise<any>} The reply. */
  #ask(request, signal) {
    if (this.error) return Promise.reject(this.error);
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = () => reject(signal?.reason);
      signal?.addEventListener("abort", giveUp);
      /** @param {Frame} reply */
      const settle = (reply) => {
        signal?.removeEventListener("abort", giveUp);
        return reply.type === "error" ? reject(new Refused(reply)) : resolve(reply);
      };
      this.#errands.push({ request, signal, settle });
      this.#sendNext();
    });
  }

  #sendNext() {
    if (this.#inFlight || !this.#link.open) return;
    this.#errands = this.#errands.filter(({ signal }) => !signal?.aborted);
    this.#inFlight = this.online ? (this.#rejoin() ?? this.#errands[0]) : this.#hello();
    if (!this.#inFlight) return this.#noteFullness(false);
    const text = JSON.stringify({ ...this.#inFlight.request, id: ++this.#id });
    if (new TextEncoder().encode(text).length <= MAX_FRAME_BYTES) {
      this.#link.send(text);
    } else {
      // The server would hang up on it, and we would send it again for ever.
      const message = `A request may not be over ${MAX_FRAME_BYTES} bytes.`;
      this.#hear({ type: "error", re: this.#id, code: "bad_message", message });
    }
  }

  /** @returns {Errand} */
  #hello() {
    const { token } = this;
    const { name, transfer } = this.player ? {} : this.#introduction;
    return {
      request: { type: "hello", protocols: [PROTOCOL], token, name, transfer, bot: this.#bot },
      settle: (reply) => {
        if (reply.type !== "error") return;
        if (reply.code !== "bad_token" || token === undefined) return this.#stop(reply);
        // Start again as a new guest, who must not join the old player's rooms as a stranger.
        this.token = this.player = undefined;
        this.#endRooms(reply);
      },
    };
  }

  /** @returns {Errand | undefined} */
  #rejoin() {
    const behind = [...this.#joined.values()].findLast(({ seq }) => seq === undefined);
    if (!behind) return undefined;
    const { code, view } = behind.room;
    return {
      request: view.watching ? { type: "watch", key: behind.key } : { type: "join", room: code },
      settle: (reply) => {
        if (reply.type === "error") this.#lose(code, reply);
      },
    };
  }

  /** @param {Frame} frame */
  #hear(frame) {
    const answered = frame.re === this.#id ? this.#inFlight : undefined;
    if ("now" in frame && typeof frame.now === "number") this.#clockOffset = frame.now - Date.now();
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "room") this.#replace(frame);
    else if (frame.type === "diff" || frame.type === "reveal") this.#patch(frame);
    else if (frame.type === "profile") this.player = frame.player;
    else if (frame.type === "lobby") this.#setLobby({ tables: frame.tables, pools: frame.pools });
    else if (frame.type === "unqueued") emit(this.#news, "unqueued");
    else if (frame.type === "error" && frame.room && frame.re === undefined) {
      this.#lose(frame.room, frame);
    }
    if (answered) this.#conclude(answered, frame);
    this.#sendNext();
  }

  /** @param {Errand} errand @param {Frame} reply */
  #conclude(errand, reply) {
    this.#noteFullness(reply.type === "error" && reply.cause === "store_full");
    if (reply.type === "error" && ["unavailable", "rate_limited"].includes(reply.code)) {
      const again = () => {
        this.#inFlight = undefined;
        this.#sendNext();
      };
      this.#retryTimer = setTimeout(again, reply.retry_ms ?? pause(this.#retries++));
      return;
    }
    this.#retries = 0;
    this.#inFlight = undefined;
    if (errand === this.#errands[0]) this.#errands.shift();
    errand.settle(reply);
  }

  /** @param {boolean} full */
  #noteFullness(full) {
    if (full === this.storeFull) return;
    this.storeFull = full;
    emit(this, "status");
  }

  /** @param {Welcome} welcome */
  #welcome({ player, token, rooms }) {
    this.online = true;
    this.player = player;
    this.token = token;
    this.unfinished = rooms;
    this.#introduction.transfer = undefined;
    this.#link.proven();
    emit(this, "status");
  }

  /** @param {Snapshot & Frame} snapshot */
  #replace({ room: code, seq, view, re }) {
    const { room: known, key } = this.#joined.get(code) ?? {};
    /** @type {Room} */
    const room = known ?? new Room(code, view, this, (request) => this.#askIn(room, request));
    this.#joined.set(code, { room, seq, key });
    this.#track(code, view);
    if (known) return show(room, view, "room");
    if (re === undefined) emit(this, "paired", room);
    const finished = [...this.#joined.values()].filter((one) => one.room.view.phase === "over");
    for (const old of finished.slice(0, -FINISHED_ROOMS_KEPT)) old.room.leave();
  }

  /** @param {Change} change */
  #patch({ type, room: code, seq, event, patch }) {
    const joined = this.#joined.get(code);
    if (joined?.seq === undefined) return;
    if (seq !== joined.seq + 1) {
      joined.seq = undefined;
      return;
    }
    joined.seq = seq;
    const view = merge(joined.room.view, patch);
    this.#track(code, view);
    show(joined.room, view, event ?? type);
  }

  /** @param {Lobby | undefined} lobby */
  #setLobby(lobby) {
    this.#lobby = lobby;
    emit(this.#news, "lobby");
  }

  /** @param {Room} room @param {Request} request */
  async #askIn(room, request) {
    try {
      await this.#ask({ ...request, room: room.code });
    } finally {
      if (request.type === "leave" && this.#joined.get(room.code)?.room === room) {
        this.#joined.delete(room.code);
        end(room);
      }
    }
  }

  /** @param {string} code @param {View} view */
  #track(code, view) {
    if (view.watching) return;
    if (view.phase === "over") this.unfinished = this.unfinished.filter((each) => each !== code);
    else if (!this.unfinished.includes(code)) this.unfinished = [code, ...this.unfinished];
  }

  /** @param {string} code @param {Refusal} why */
  #lose(code, why) {
    const joined = this.#joined.get(code);
    this.#joined.delete(code);
    this.unfinished = this.unfinished.filter((each) => each !== code);
    if (joined) end(joined.room, new Refused(why));
  }

  /** @param {Refusal} why */
  #endRooms(why) {
    const rooms = [...this.#joined.values()];
    this.#joined.clear();
    for (const { room } of rooms) end(room, new Refused(why));
  }

  #goOffline() {
    clearTimeout(this.#retryTimer);
    this.#inFlight = undefined;
    for (const joined of this.#joined.values()) joined.seq = undefined;
    this.#setLobby(undefined);
    this.online = this.storeFull = false;
    emit(this, "status");
  }

  /** @param {Refusal} why */
  #stop(why) {
    if (this.error) return;
    this.error = new Refused(why);
    this.#link.close();
    for (const errand of this.#errands.splice(0)) errand.settle(why);
    this.#endRooms(why);
    this.#goOffline();
  }
}
