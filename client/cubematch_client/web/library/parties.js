import { emit } from "./events.js";
import { ended } from "./following.js";
import { Party } from "./party.js";
import { Refused } from "./refused.js";

/** @import { Client } from "./client.js" */
/** @import { Ask, Pending } from "./requests.js" */
/** @import { Room } from "./room.js" */
/** @import { Frame, PartyView, Refusal, Request } from "./types.js" */

/** @type {Refusal} */
const REMOVED = { type: "error", code: "removed", message: "You are no longer in the party." };

/** The parties that a client follows. It keeps their views current, and hands them their games. */
export class FollowedParties {
  /** @type {Map<string, {party: Party, playing?: boolean, behind?: boolean}>} */
  #followed = new Map();
  /** A game that came ahead of its party's first frame. @type {Room | undefined} */
  #early;
  #client;
  #ask;

  /** @param {Client} client @param {Ask} ask */
  constructor(client, ask) {
    this.#client = client;
    this.#ask = ask;
  }

  /** @param {Request} request One whose reply is a `party`. @returns {Promise<Party>} */
  async enter(request) {
    const followed = this.#followed.get((await this.#ask(request)).party);
    const gone = { code: "no_such_party", message: "The party is gone." };
    if (!followed) throw this.#client.error ?? new Refused(gone);
    followed.playing ||= request.type === "join_party";
    return followed.party;
  }

  /** @param {PartyView & Frame} frame */
  hear({ type, re, ...view }) {
    const followed = this.#followed.get(view.party);
    if (!followed) return re === undefined ? undefined : this.#follow(view);
    const { party } = followed;
    party.view = view;
    if (followed.playing && !party.standing) {
      followed.playing = false;
      if (view.host !== this.#client.player?.id) return this.#lose(party.code, REMOVED);
    }
    emit(party, "change");
  }

  /** @param {Room} room One that has been joined, and may be a party's game. */
  deal(room) {
    const { party: code, watching, phase } = room.view;
    if (!code || watching) return;
    const party = this.#followed.get(code)?.party;
    if (!party) this.#early = room;
    else if (party.room !== room && !(party.room && phase === "over")) {
      party.room = room;
      emit(party, "game", room);
    }
  }

  /** The request for a party that this socket does not follow yet. @returns {Pending | undefined} */
  rejoin() {
    const followed = [...this.#followed.values()].find(({ behind }) => behind);
    if (!followed) return undefined;
    const { code } = followed.party;
    return {
      request: { type: followed.playing ? "join_party" : "follow_party", party: code },
      settle: (reply) => {
        followed.behind = false;
        if (reply.type === "error") this.#lose(code, reply);
      },
    };
  }

  fallBehind() {
    for (const followed of this.#followed.values()) {
      followed.behind = followed.party.view.phase !== "over";
    }
  }

  /** @param {Refusal} why */
  endAll(why) {
    for (const code of [...this.#followed.keys()]) this.#lose(code, why);
  }

  /** @param {PartyView} view */
  #follow(view) {
    const party = new Party(view, this.#client, (request) => this.#askIn(view.party, request));
    this.#followed.set(party.code, { party });
    if (this.#early?.view.party === party.code) party.room = this.#early;
  }

  /** @param {string} code @param {Request} request */
  async #askIn(code, request) {
    const followed = this.#followed.get(code);
    // So that a reconnect does not join again what is being left.
    if (followed && request.type === "leave_party") followed.playing = false;
    try {
      await this.#ask({ ...request, party: code });
    } finally {
      if (request.follow === false) this.#lose(code);
    }
  }

  /** @param {string} code @param {Refusal} [why] */
  #lose(code, why) {
    const followed = this.#followed.get(code);
    this.#followed.delete(code);
    if (!followed) return;
    const { party } = followed;
    ended.set(party, why && new Refused(why));
    emit(party, "gone", ended.get(party));
  }
}
