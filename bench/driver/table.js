// Two players, and the ways in which the workloads have them play.

import { setTimeout as sleep } from "node:timers/promises";
import { holeOf } from "./board.js";
import { allAt } from "./player.js";

/** A game is drawn at its 200th push. Stopping short keeps endings out of the cost of a push. */
const LONGEST = 190;
const SEATING_AT_ONCE = 50;

export const below = (/** @type {number} */ count) => Math.floor(Math.random() * count);

export class Table {
  ply = 0;
  /** False once a line shows, which random pushes seldom make. */
  #open = true;

  /** @param {import("./player.js").Player[]} players Dealt, with seat 0 to open. */
  constructor(players) {
    this.players = players;
  }

  get playable() {
    return this.#open && this.ply < LONGEST;
  }

  /** Make a random legal push, and wait until the opponent has it. */
  async push() {
    const seat = this.ply % 2;
    const [pusher, opponent] = [this.players[seat], this.players[1 - seat]];
    if (this.ply === 0) pusher.push(0);
    else {
      const [closed, empty] = [pusher.last, holeOf(seat, 0)];
      let hole;
      do hole = below(25);
      while (hole === closed || hole === empty);
      pusher.push(hole, pusher.hand[below(6)]);
    }
    const ply = ++this.ply;
    await opponent.until(() => opponent.ply === ply);
    this.#open = opponent.phase === "playing";
  }

  /** Resign, and wait until both have the reveal. */
  async finish() {
    const loser = this.players[this.ply % 2];
    if (loser.phase !== "over") loser.resign();
    await allAt(this.players, "over");
  }

  close() {
    return Promise.all(this.players.map((player) => player.close()));
  }
}

/** Do `count` things, a few at a time. @template T @param {(index: number) => Promise<T>} make */
export async function several(/** @type {number} */ count, make) {
  const made = new Array(count);
  let next = 0;
  const work = async () => {
    for (let index = next++; index < count; index = next++) made[index] = await make(index);
  };
  await Promise.all(Array.from({ length: SEATING_AT_ONCE }, work));
  return made;
}

/** @param {import("./stage.js").Stage} stage @returns {Promise<Table[]>} */
export const seatTables = (stage, /** @type {number} */ count) =>
  several(count, async () => new Table(await stage.adapter.seat(stage.ports)));

/** @param {Table[]} tables */
export const clear = (tables) =>
  several(tables.length, (at) => tables[at].finish().then(() => tables[at].close()));

/**
 * A closed loop: a table's next push follows its last, at once or after a time to think.
 * @param {Table[]} tables
 * @returns {Promise<number[]>} Each push's latency, in milliseconds.
 */
export async function closedLoop(tables, seconds, thinkMs = 0) {
  const end = performance.now() + seconds * 1000;
  const latencies = [];
  const play = async (table) => {
    if (thinkMs) await sleep(Math.random() * thinkMs);
    while (table.playable && performance.now() < end) {
      const sent = performance.now();
      await table.push();
      latencies.push(performance.now() - sent);
      if (thinkMs) await sleep(Math.min(thinkMs, Math.max(0, end - performance.now() + 2)));
    }
  };
  await Promise.all(tables.map(play));
  return latencies;
}

/**
 * A fixed schedule: each table pushes every `periodMs`, from a random start. A push that the one
 * before it holds up is timed from when it was due, so a stall can't hide by slowing the load.
 * @param {Table[]} tables
 * @param {AbortSignal} [signal] Ends it early.
 * @returns {Promise<number[]>} Each push's latency, in milliseconds.
 */
export async function onSchedule(tables, seconds, periodMs, signal) {
  globalThis.gc();
  const start = performance.now() + tables.length / 100; // Time enough to set every timer.
  const latencies = [];
  const play = async (table) => {
    let due = start + Math.random() * periodMs;
    for (; due < start + seconds * 1000 && table.playable; due += periodMs) {
      const early = due - performance.now();
      if (early > 0) await sleep(early);
      if (signal?.aborted) return;
      const from = early > 0 ? performance.now() : due;
      await table.push();
      latencies.push(performance.now() - from);
    }
  };
  await Promise.all(tables.map(play));
  return latencies;
}
