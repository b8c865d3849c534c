// Cubematch, straight from its protocol.

import { NAMES, NONE } from "../driver/board.js";
import { Player } from "../driver/player.js";
import "../driver/sockets.js";

const HOLES = new Map(NAMES.map((name, hole) => [name, hole]));
const TRY_AGAIN = new Set(["unavailable", "rate_limited"]);

export class Connection extends Player {
  view = {};
  room;
  token;
  /** The newest `party` frame. */
  party;
  /** Set by a workload that expects to lose the connection. */
  onLost = (/** @type {number} */ code) => {
    throw new Error(`The server closed a connection, with code ${code}`);
  };
  #socket;
  #ids = 0;
  #answered = 0;
  #asked;

  /** Connect and say hello: as a new guest the first time, and as the same player after that. */
  open(/** @type {number} */ port) {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`);
      this.#socket = socket;
      // Node's own client reports a refused connection with an error and no close.
      socket.onerror = () => reject(new Error("The server did not take a connection"));
      socket.onclose = socket.onerror;
      socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
      socket.onopen = async () => {
        await this.ask({ type: "hello", protocols: [1], token: this.token });
        socket.onclose = ({ code }) => this.onLost(code);
        resolve(this);
      };
    });
  }

  send(request) {
    request.id = ++this.#ids;
    this.#socket.send(JSON.stringify(request));
  }

  /** Send, and wait for the reply. */
  ask(request) {
    this.#asked = request;
    this.send(request);
    return this.until(() => this.#answered >= request.id);
  }

  #hear(frame) {
    if (frame.patch) {
      if (frame.room === this.room) merge(this.view, frame.patch);
    } else if (frame.type === "room") {
      this.room = frame.room;
      this.view = frame.view;
    } else if (frame.type === "welcome") this.token = frame.token;
    else if (frame.type === "party") this.party = frame;
    else if (TRY_AGAIN.has(frame.code) && frame.re === this.#asked.id) {
      return setTimeout(() => this.#socket.send(JSON.stringify(this.#asked)), frame.retry_ms);
    } else if (frame.type === "error") this.onRefusal(frame.code);
    this.#answered = frame.re ?? this.#answered;
    this.changed();
  }

  get phase() {
    return this.view.phase;
  }
  get ply() {
    return this.view.ply;
  }
  get turn() {
    return this.view.turn;
  }
  get last() {
    return HOLES.get(this.view.last) ?? NONE;
  }
  get hand() {
    const { hand } = this.view;
    return hand ? hand[0].concat(hand[1], hand[2]) : [];
  }
  get fill() {
    return this.view.fill ?? [];
  }
  get side() {
    return NAMES.map((name) => this.view.board[name] ?? NONE);
  }
  get line() {
    return this.view.line?.map((name) => HOLES.get(name)) ?? [];
  }
  get seal() {
    return this.view.seal;
  }
  get result() {
    return this.view.result;
  }
  get extras() {
    return this.view.cards ?? [];
  }

  push(hole, face) {
    this.send({ type: "push", room: this.room, ply: this.ply, hole: NAMES[hole], face });
  }
  call() {
    this.send({ type: "match", room: this.room });
  }
  resign() {
    this.send({ type: "resign", room: this.room });
  }
  close() {
    return new Promise((resolve) => {
      this.#socket.onclose = resolve;
      this.#socket.close(1000);
    });
  }
}

/** Two new guests at a new table. With two ports, each is on a node of their own. */
export async function seat(/** @type {number[]} */ ports) {
  const players = await Promise.all(
    [ports[0], ports.at(-1)].map((at) => new Connection().open(at)),
  );
  await meet(players);
  return players;
}

/** The next game on the same connections, in a new room. */
export function again(/** @type {Connection[]} */ players) {
  for (const player of players) player.send({ type: "leave", room: player.room });
  return meet(players);
}

/** Two players who are in no room make one. @param {Connection[]} players */
export async function meet([host, guest]) {
  await host.ask({ type: "create", starter: "host" });
  await guest.ask({ type: "join", room: host.room });
  await host.until(() => host.phase === "opening");
}

function merge(target, patch) {
  for (const key in patch) {
    const value = patch[key];
    if (value === null) target[key] = undefined;
    else if (key === "board" && target.board) merge(target.board, value);
    else target[key] = value;
  }
}
