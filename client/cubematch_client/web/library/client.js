// What a player can ask of a server. Under it, a `Link` keeps a socket alive, a `RequestQueue` gets
// each request answered, and `JoinedRooms` and `FollowedParties` keep the views current.

import { takeChallenges } from "./challenges.js";
import { ServerClock } from "./clock.js";
import { emit } from "./events.js";
import { Feed } from "./feed.js";
import { Link } from "./link.js";
import { Notice } from "./notice.js";
import { FollowedParties } from "./parties.js";
import { waitForPairing } from "./queue.js";
import { Refused } from "./refused.js";
import { RequestQueue, repeatKey } from "./requests.js";
import { JoinedRooms } from "./rooms.js";

/** @import { Emitter } from "./events.js" */
/** @import { Ask, Pending } from "./requests.js" */
/** @import { Device, Frame, Friends, Identity, Invitation, LiveGame, Lobby } from "./types.js" */
/** @import { PastGame, Player, Ranked, Refusal, Replay, RoomOptions } from "./types.js" */
/** @import { Anchor, Career, Ladder, Subscription, Welcome, Wish } from "./types.js" */
/** @import { PartyOptions, PartyResults, YourParty } from "./types.js" */
/** @import { Room } from "./room.js" */

const PROTOCOL = 1;
const SIGNED_OUT = 4001;

/** @typedef {Emitter<{status: null, paired: Room, notice: string | null}>} ClientEmitter */

/** One player's connection. */
export class Client extends /** @type {ClientEmitter} */ (EventTarget) {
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
  /** The server's key for Web Push, if it sends notifications. @type {string | undefined} */
  pushKey;
  /** Why the client has stopped for good, once it has. @type {Refused | undefined} */
  error;

  /** @type {Ask} */
  #ask = (request, signal) =>
    this.error ? Promise.reject(this.error) : this.#requests.ask(request, signal);
  /** @type {JoinedRooms} */
  #rooms = new JoinedRooms(this, this.#ask, (room, paired) =>
    paired ? emit(this, "paired", room) : this.#parties.deal(room),
  );
  /** @type {FollowedParties} */
  #parties = new FollowedParties(this, this.#ask);
  /** @type {Notice} */
  #notice = new Notice(() => emit(this, "notice", this.notice));
  /** @type {Feed<Lobby>} */
  #lobby = new Feed("lobby", this.#ask);
  /** @type {Feed<LiveGame[]>} */
  #games = new Feed("games", this.#ask);
  #clock = new ServerClock(() => this.online && this.#link.wake());
  /** Events for a wait in the queue: `unqueued` and `wake`. */
  #news = new EventTarget();
  /** For the first `hello` only: a code works once, and a name would undo a later rename. */
  #introduction;
  /** For every `hello`. */
  #constants;
  #keepToken;
  #signedOut = false;
  #forgetting = false;
  /** @type {Link} */
  #link;
  /** @type {RequestQueue} */
  #requests;

  /**
   * Start connecting. Requests may be made at once.
   * @param {string | URL} url Such as `ws://localhost:8000/ws`.
   * @param {Identity} [identity]
   */
  constructor(url, { token, name, bot, transfer, card, device, keepToken } = {}) {
    super();
    this.token = token;
    this.#introduction = { name, transfer, card };
    this.#constants = { protocols: [PROTOCOL], bot, device };
    this.#keepToken = keepToken;
    this.#link = new Link(url, {
      opened: () => this.#requests.sendNext(),
      heard: (frame) => this.#hear(frame),
      lost: (code) => {
        this.#signedOut ||= code === SIGNED_OUT;
        this.#goOffline();
      },
    });
    this.#requests = new RequestQueue(this.#link, {
      first: () => (this.online ? (this.#rooms.rejoin() ?? this.#parties.resume()) : this.#hello()),
      storeFull: (full) => this.#noteFullness(full),
    });
  }

  /** How many sockets in a row have failed to open. */
  get failedConnects() {
    return this.#link.failedConnects;
  }

  /** The operator's announcement, while it stands. Show it as text, never as markup. */
  get notice() {
    return this.#notice.text;
  }

  /** Whether the operator has closed the server to new games. */
  get serverClosed() {
    return this.#notice.closed;
  }

  /** Make a room, or challenge a friend or a bot to one. @param {RoomOptions} [options] */
  create(options = {}) {
    return this.#rooms.create(options);
  }

  /** Refuse a challenge, or withdraw yours, without joining its room. @param {string} code */
  async declineChallenge(code) {
    await this.#ask({ type: "decline", room: code, offer: "challenge" });
  }

  /** What a code invites you to. It takes no seat. @param {string} code @returns {Promise<Invitation>} */
  async peek(code) {
    const { type, re, ...invitation } = await this.#ask({ type: "peek", room: code });
    return invitation;
  }

  /** Take the free seat of a room, or return to yours. @param {string} code */
  join(code) {
    return this.#rooms.enter({ type: "join", room: code });
  }

  /** Follow the side whose `watch_key` this is. @param {string} key */
  watch(key) {
    return this.#rooms.enter({ type: "watch", key });
  }

  /**
   * Wait for the room that the queue pairs you into, or has already. Aborting withdraws the ticket.
   * @param {Wish & {signal?: AbortSignal, onDelay?: (seconds: number) => void}} [options]
   */
  quickMatch({ signal, onDelay, ...wish } = {}) {
    return waitForPairing(this, this.#ask, this.#news, { wish, signal, onDelay });
  }

  /** Who is waiting: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
  lobby({ signal } = {}) {
    return this.#lobby.read(signal);
  }

  /** Your unfinished games: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
  games({ signal } = {}) {
    return this.#games.read(signal);
  }

  /**
   * As a declared bot, be listed in the lobby, and get each challenge to you once.
   * @param {{signal?: AbortSignal}} [options]
   */
  challenges({ signal } = {}) {
    return takeChallenges(this, this.#ask, signal);
  }

  /** Host a party. You play in it only if you also join it. @param {PartyOptions} options */
  createParty(options) {
    return this.#parties.enter({ ...options, type: "create_party", key: repeatKey() });
  }

  /** Play in a party, or return to it. @param {string} code */
  joinParty(code) {
    return this.#parties.enter({ type: "join_party", party: code });
  }

  /** See a party without playing, or return to one as its host. @param {string} code */
  followParty(code) {
    return this.#parties.enter({ type: "follow_party", party: code });
  }

  /** The parties that you host or play in, or once did. @returns {Promise<YourParty[]>} */
  async parties() {
    return (await this.#ask({ type: "parties" })).parties;
  }

  /** @param {string} key A finished party's `results_key`. @returns {Promise<PartyResults>} */
  async partyResults(key) {
    const games = [];
    for (let page; ; ) {
      const { type, re, next, ...results } = await this.#ask({ type: "party_results", key, page });
      games.push(...results.games);
      if (next === undefined) return { ...results, games };
      page = next;
    }
  }

  /** @param {Ladder} [ladder] @returns {Promise<Ranked[]>} */
  async leaderboard(ladder) {
    return (await this.#ask({ type: "leaderboard", ladder })).players;
  }

  /** The house bots' fixed ratings on the bots' ladder. @returns {Promise<Anchor[]>} */
  async anchors() {
    return (await this.#ask({ type: "leaderboard", ladder: "bots" })).anchors ?? [];
  }

  /** How you have done. An older server does not say. @returns {Promise<Career | undefined>} */
  async career() {
    return (await this.#ask({ type: "profile" })).career;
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
    const { type, re, ...replay } = await this.#ask({ type: "replay", key, round: number });
    return replay;
  }

  /** Your friends, and whom you have blocked. @returns {Promise<Friends>} */
  async friends() {
    const { friends, blocked = [] } = await this.#ask({ type: "friends" });
    return { friends, blocked };
  }

  /** Take a friend off your list for good. @param {string} player Their `id`. */
  async unfriend(player) {
    await this.#ask({ type: "unfriend", player });
  }

  /** Never be brought together with a player again. @param {string} player Their `id`. */
  async block(player) {
    await this.#ask({ type: "block", player });
  }

  /** @param {string} player Their `id`. */
  async unblock(player) {
    await this.#ask({ type: "unblock", player });
  }

  /** Ask for Web Push notifications on this device. @param {Subscription} subscription */
  async subscribe({ endpoint, p256dh, auth, language }) {
    await this.#ask({ type: "subscribe", endpoint, p256dh, auth, language });
  }

  async unsubscribe() {
    await this.#ask({ type: "unsubscribe" });
  }

  /** `player`, brought up to date. @returns {Promise<Player>} */
  async profile() {
    return (await this.#ask({ type: "profile" })).player;
  }

  /** @param {string} name @returns {Promise<Player>} */
  async rename(name) {
    return (await this.#ask({ type: "rename", name })).player;
  }

  /** @param {number} [picture] A character. Left out, you have none. @returns {Promise<Player>} */
  async setPicture(picture) {
    return (await this.#ask({ type: "set_picture", picture })).player;
  }

  /** A one-time code for another device. @returns {Promise<{code: string, expires: number}>} */
  async transfer() {
    const { code, expires } = await this.#ask({ type: "transfer" });
    return { code, expires };
  }

  /** The code of a new player card, which replaces any earlier card. @returns {Promise<string>} */
  async newCard() {
    const { code } = await this.#ask({ type: "card" });
    return code;
  }

  /** @returns {Promise<Device[]>} */
  async devices() {
    return (await this.#ask({ type: "devices" })).devices;
  }

  /** End a device's token. If it is this one, the client closes. @param {string} device Its `id`. */
  async signOut(device) {
    /** @type {{devices: Device[]}} */
    const { devices } = await this.#ask({ type: "sign_out", device });
    if (!devices.some(({ current }) => current)) this.close();
    return devices;
  }

  /** Resign your games, delete yourself and your history, and close. */
  async forget() {
    this.#forgetting = true;
    try {
      await this.#ask({ type: "forget" });
    } catch (error) {
      // If the reply was lost, being unknown on the next socket is the proof.
      const unknown = error instanceof Refused && error.code === "bad_token";
      if (!unknown || error.cause === "signed_out") throw error;
    } finally {
      this.#forgetting = false;
    }
    this.close();
  }

  /** The server's clock, to set against a view's `deadline`. */
  now() {
    return this.#clock.now();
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

  /** @returns {Pending} */
  #hello() {
    const { token } = this;
    const introduction = this.player ? {} : this.#introduction;
    return {
      request: { type: "hello", ...this.#constants, token, ...introduction },
      settle: (reply) => {
        if (reply.type !== "error") return;
        const forgotten = reply.code === "bad_token" && token !== undefined;
        const why = forgotten && this.#signedOut ? { ...reply, cause: "signed_out" } : reply;
        if (!forgotten || this.#keepToken || this.#forgetting) return this.#stop(why);
        // Start again as a new guest, who must not join the old player's rooms as a stranger.
        this.token = this.player = undefined;
        this.#rooms.endAll(why);
        this.#parties.endAll(why);
      },
    };
  }

  /** @param {Frame} frame */
  #hear(frame) {
    if ("now" in frame && typeof frame.now === "number") this.#clock.set(frame.now);
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "profile") this.player = frame.player;
    else if (frame.type === "lobby") this.#lobby.set(lobbyOf(frame));
    else if (frame.type === "games") this.#games.set(frame.games);
    else if (frame.type === "unqueued") emit(this.#news, "unqueued");
    else if (frame.type === "party") this.#parties.hear(frame);
    else if (frame.type === "notice") this.#notice.hear(frame, this.now());
    else this.#rooms.hear(frame);
    this.#requests.hear(frame);
  }

  /** @param {boolean} full */
  #noteFullness(full) {
    if (full === this.storeFull) return;
    this.storeFull = full;
    emit(this, "status");
  }

  /** @param {Welcome} welcome */
  #welcome({ player, token, rooms, push_key }) {
    // A 0.1.0 node ignores a card, and welcomes a new guest.
    if (this.#introduction.card !== undefined && player.card_made === undefined) {
      const message = "This node of the server can't read player cards yet.";
      return this.#stop({ type: "error", code: "not_yet", message });
    }
    this.online = true;
    this.#signedOut = false;
    this.player = player;
    this.token = token;
    this.unfinished = rooms;
    this.pushKey = push_key;
    this.#introduction.transfer = this.#introduction.card = undefined;
    this.#link.proven();
    this.#notice.endUnlessRepeated(() => this.#ask({ type: "ping" }));
    emit(this, "status");
  }

  #goOffline() {
    this.#requests.rewind();
    this.#rooms.fallBehind();
    this.#parties.fallBehind();
    this.#lobby.set(undefined);
    this.#games.set(undefined);
    this.online = this.storeFull = false;
    emit(this, "status");
  }

  /** @param {Refusal} why */
  #stop(why) {
    if (this.error) return;
    this.error = new Refused(why);
    this.#link.close();
    this.#requests.refuseAll(why);
    this.#rooms.endAll(why);
    this.#parties.endAll(why);
    this.#notice.hear();
    this.#goOffline();
  }
}

/** @param {Omit<Lobby, "bots"> & Partial<Lobby>} frame @returns {Lobby} */
function lobbyOf({ tables, pools, bots = [] }) {
  return { tables, pools, bots };
}
