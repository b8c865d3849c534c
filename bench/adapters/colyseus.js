// Colyseus, through its own client.

import assert from "node:assert/strict";
import { holeOf, NONE } from "../driver/board.js";
import { allAt, Player } from "../driver/player.js";
import "../driver/sockets.js";
import { MESSAGE, PHASES, ROWS, Side, State, unpack } from "../peers/colyseus-state.js";
import { moveText } from "../peers/saves.js";

const { Client } = await import("@colyseus/sdk"); // Only now is the global WebSocket ours.
const NOTHING = new Uint8Array(0);

class Seat extends Player {
  constructor(room, seat) {
    super();
    this.room = room;
    this.seat = seat;
    room.onStateChange(() => this.changed());
    room.onMessage(MESSAGE.refused, (why) => this.onRefusal(why));
  }

  get #own() {
    return this.room.state.sides[0];
  }
  get phase() {
    return PHASES[this.room.state.phase];
  }
  get ply() {
    return this.room.state.ply;
  }
  get turn() {
    return this.room.state.turn;
  }
  get last() {
    return holeOf(this.seat, this.room.state.last);
  }
  get hand() {
    return this.#own.hand ? unpack(this.#own.hand, 6) : [];
  }
  get fill() {
    return unpack(this.#own.fill, 6).filter((face) => face !== NONE);
  }
  get side() {
    return ROWS.flatMap((row) => unpack(this.#own[row], 5));
  }
  get line() {
    return this.#own.line ? this.#own.line.split(",").map(Number) : [];
  }
  get seal() {
    return this.room.state.seal;
  }
  get result() {
    return this.room.state.result ? JSON.parse(this.room.state.result) : undefined;
  }
  get extras() {
    const decoded = [...this.room.serializer.decoder.root.refs.values()];
    return decoded.filter((part) => part instanceof Side && part !== this.#own);
  }

  push(hole, face) {
    this.room.sendBytes(MESSAGE.push, Uint8Array.of(this.ply, hole, face));
  }
  call() {
    this.room.sendBytes(MESSAGE.call, NOTHING);
  }
  resign() {
    this.room.sendBytes(MESSAGE.resign, NOTHING);
  }
  close() {
    return this.room.leave();
  }
}

/** Naming `State` spares the server from describing it to each client. */
export async function seat(/** @type {number[]} */ [port]) {
  const client = new Client(`ws://127.0.0.1:${port}`);
  const host = new Seat(await client.create("table", {}, State), 0);
  const guest = new Seat(await client.joinById(host.room.roomId, {}, State), 1);
  await allAt([host, guest], "opening");
  return [host, guest];
}

/** Check that Redis has a finished game's deal, its pushes and any call. */
export function checkSaved(stage, /** @type {Seat[]} */ [{ room, result }]) {
  const moves = result.pushes.map((push) => moveText(MESSAGE.push, ...push));
  if (result.line) moves.push(moveText(MESSAGE.call, result.caller));
  assert.equal(stage.askRedis("GET", room.roomId), result.deal + moves.join(""));
}

/** A connection belongs to one room, so the next game on it is a new deal in the same room. */
export function again(/** @type {Seat[]} */ players) {
  players[0].room.sendBytes(MESSAGE.again, NOTHING);
  return allAt(players, "opening");
}
