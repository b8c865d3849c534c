// What a player can ask of a server. `Session` does the work of staying connected.

import { takeChallenges } from "./challenges.js";
import { emit } from "./events.js";
import { waitForPairing } from "./queue.js";
import { Refused } from "./refused.js";
import { repeatKey } from "./requests.js";
import { Session } from "./session.js";

/** @import { Emitter } from "./events.js" */
/** @import { Room } from "./room.js" */
/** @import { Anchor, Career, Device, Friends, Identity, Invitation, Ladder } from "./types.js" */
/** @import { PartyOptions, PartyResults, PastGame, Player, QueueOptions } from "./types.js" */
/** @import { Ranked, Replay, RoomOptions, Subscription, PartySummary } from "./types.js" */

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

  #session;
  #ask;

  /**
   * Start connecting. Requests may be made at once.
   * @param {string | URL} url Such as `ws://localhost:8765/ws`.
   * @param {Identity} [identity]
   */
  constructor(url, { token, name, bot, transfer, card, device, keepToken } = {}) {
    super();
    this.token = token;
    const identity = { name, bot, transfer, card, device, keepToken };
    this.#session = new Session(this, url, identity, {
      status: () => emit(this, "status"),
      paired: (room) => emit(this, "paired", room),
      notice: () => emit(this, "notice", this.notice),
    });
    this.#ask = this.#session.ask;
  }

  /** How many sockets in a row have failed to open. */
  get failedConnects() {
    return this.#session.connection.failedConnects;
  }

  /** The operator's announcement, while it stands. Show it as text, never as markup. */
  get notice() {
    return this.#session.notice.text;
  }

  /** Whether the operator has closed the server to new games. */
  get serverClosed() {
    return this.#session.notice.closed;
  }

  /** Make a room, or challenge a friend or a bot to one. @param {RoomOptions} [options] */
  create(options = {}) {
    return this.#session.rooms.create(options);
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
    return this.#session.rooms.enter({ type: "join", room: code });
  }

  /** Follow the side whose `watch_key` this is. @param {string} key */
  watch(key) {
    return this.#session.rooms.enter({ type: "watch", key });
  }

  /**
   * Wait for the room that the queue pairs you into, or has already. Aborting withdraws the ticket.
   * @param {QueueOptions & {signal?: AbortSignal, onDelay?: (seconds: number) => void}} [options]
   */
  quickMatch({ signal, onDelay, ...options } = {}) {
    return waitForPairing(this, this.#ask, this.#session.queueNews, { options, signal, onDelay });
  }

  /** Who is waiting: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
  lobby({ signal } = {}) {
    return this.#session.lobby.read(signal);
  }

  /** Your unfinished games: now, and then always the newest. @param {{signal?: AbortSignal}} [options] */
  games({ signal } = {}) {
    return this.#session.games.read(signal);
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
    return this.#session.parties.enter({ ...options, type: "create_party", key: repeatKey() });
  }

  /** Play in a party, or return to it. @param {string} code */
  joinParty(code) {
    return this.#session.parties.enter({ type: "join_party", party: code });
  }

  /** See a party without playing, or return to one as its host. @param {string} code */
  followParty(code) {
    return this.#session.parties.enter({ type: "follow_party", party: code });
  }

  /** The parties that you host or play in, or once did. @returns {Promise<PartySummary[]>} */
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

  /** Your results and rank. A 0.1.0 server has none. @returns {Promise<Career | undefined>} */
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

  /** A finished game. @param {string} key @param {number} [round] From 0. @returns {Promise<Replay>} */
  async replay(key, round) {
    const { type, re, ...replay } = await this.#ask({ type: "replay", key, round });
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

  /** Never be seated with this player again. @param {string} player Their `id`. */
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
    this.#session.forgetting = true;
    try {
      await this.#ask({ type: "forget" });
    } catch (error) {
      // If the reply was lost, being unknown on the next socket is the proof.
      const unknown = error instanceof Refused && error.code === "bad_token";
      if (!unknown || error.cause === "signed_out") throw error;
    } finally {
      this.#session.forgetting = false;
    }
    this.close();
  }

  /** The server's clock, to set against a view's `deadline`. */
  now() {
    return this.#session.clock.now();
  }

  /** Check the connection, or reconnect, without waiting: for when a device wakes or finds a network. */
  wake() {
    if (!this.error) this.#session.connection.wake();
    emit(this.#session.queueNews, "wake");
  }

  /** Disconnect for good. Seats are kept. */
  close() {
    this.#session.stop({ type: "error", code: "closed", message: "The client is closed." });
  }
}
