import { emit, firstOf } from "./events.js";
import { ended } from "./following.js";
import { merge } from "./json.js";
import { Refused } from "./refused.js";
import { repeatKey } from "./requests.js";
import { Room, show } from "./room.js";

/** @import { Client } from "./client.js" */
/** @import { Ask, Pending } from "./requests.js" */
/** @import { Change, Frame, Refusal, Request, RoomOptions, Snapshot, View } from "./types.js" */

/** Each is joined again after a reconnect, so a bot's old games would hold up its live one. */
const FINISHED_ROOMS_KEPT = 8;

/** The rooms that a client has joined. It keeps their views, and the client's `unfinished`, current. */
export class JoinedRooms {
  /**
   * A room has no `seq` while its view may be behind. `key` is the one that it is watched by.
   * @type {Map<string, {room: Room, seq?: number, key?: string}>}
   */
  #joined = new Map();
  #client;
  #ask;
  #onJoined;

  /**
   * @param {Client} client
   * @param {Ask} ask
   * @param {(room: Room, paired: boolean) => void} onJoined Gets each room that comes whole.
   */
  constructor(client, ask, onJoined) {
    this.#client = client;
    this.#ask = ask;
    this.#onJoined = onJoined;
  }

  /** @param {Request} request One whose reply is a `room`. @returns {Promise<Room>} */
  async enter(request) {
    const joined = this.#joined.get((await this.#ask(request)).room);
    const gone = { code: "no_such_room", message: "The room is gone." };
    if (!joined) throw this.#client.error ?? new Refused(gone);
    if (request.type === "watch") joined.key = String(request.key);
    return joined.room;
  }

  /** @param {RoomOptions} options */
  async create(options) {
    const room = await this.enter({ ...options, type: "create", key: repeatKey() });
    if (isAsAsked(room.view, options)) return room;
    await room.resign();
    await room.leave();
    const message = "This node of the server has no challenges or slow games yet.";
    throw new Refused({ code: "not_yet", message });
  }

  /** @param {Frame} frame */
  hear(frame) {
    if (frame.type === "room") this.#replace(frame);
    else if (frame.type === "diff" || frame.type === "reveal") this.#patch(frame);
    else if (frame.type === "reaction") this.#passOn(frame.room, frame.reaction);
    else if (frame.type === "error" && frame.room && frame.re === undefined) {
      this.#lose(frame.room, frame);
    }
  }

  /** The request for the newest room whose view may be behind. @returns {Pending | undefined} */
  rejoin() {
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

  fallBehind() {
    for (const joined of this.#joined.values()) joined.seq = undefined;
  }

  /** @param {Refusal} why */
  endAll(why) {
    for (const code of [...this.#joined.keys()]) this.#end(code, why);
  }

  /** @param {Snapshot & Frame} snapshot */
  #replace({ room: code, seq, view, re }) {
    const { room: known, key } = this.#joined.get(code) ?? {};
    // A waiting room is no pairing, and joining it after a reconnect could accept a challenge.
    if (!known && re === undefined && view.phase === "waiting") return;
    /** @type {Room} */
    const room = known ?? new Room(code, view, this.#client, (asked) => this.#askIn(room, asked));
    this.#joined.set(code, { room, seq, key });
    this.#track(code, view);
    if (known) show(room, view, "room");
    this.#onJoined(room, !known && re === undefined && !view.party);
    if (known) return;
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

  /** @param {string} code @param {string} reaction */
  #passOn(code, reaction) {
    const joined = this.#joined.get(code);
    if (joined) emit(joined.room, "reaction", reaction);
  }

  /** @param {Room} room @param {Request} request */
  async #askIn(room, request) {
    try {
      await this.#ask({ ...request, room: room.code });
    } finally {
      if (request.type === "leave" && this.#joined.get(room.code)?.room === room) {
        this.#end(room.code);
      }
    }
    // A reply that came after a gap was not applied, and the caller expects to see its effect.
    const joined = this.#joined.get(room.code);
    if (joined?.room === room && joined.seq === undefined) await firstOf(room, ["change", "gone"]);
  }

  /** @param {string} code @param {View} view */
  #track(code, view) {
    const client = this.#client;
    if (view.watching) return;
    if (view.phase === "over") this.#finish(code);
    else if (!client.unfinished.includes(code)) client.unfinished = [code, ...client.unfinished];
  }

  /** @param {string} code */
  #finish(code) {
    this.#client.unfinished = this.#client.unfinished.filter((each) => each !== code);
  }

  /** @param {string} code @param {Refusal} why */
  #lose(code, why) {
    this.#finish(code);
    this.#end(code, why);
  }

  /** @param {string} code @param {Refusal} [why] */
  #end(code, why) {
    const room = this.#joined.get(code)?.room;
    if (!room) return;
    this.#joined.delete(code);
    ended.set(room, why && new Refused(why));
    emit(room, "gone", ended.get(room));
  }
}

/**
 * A 0.1.0 node ignores `opponent` and `turn_days`, and makes a plain room.
 * @param {View} view
 * @param {RoomOptions} options
 */
function isAsAsked({ phase, challenged, players, turn_days }, options) {
  // After a lost reply, a challenge may have been declined already.
  if (phase === "over") return true;
  // A challenge that already stood keeps its own terms.
  if (options.opponent != null) {
    const accepted = phase !== "waiting" && players.some(({ id }) => id === options.opponent);
    return accepted || challenged !== undefined;
  }
  return options.turn_days == null || turn_days !== undefined;
}
