// The workloads that the peers run too.

import { named, spread } from "../driver/figures.js";
import { Cost } from "../driver/stage.js";
import { clear, closedLoop, onSchedule, seatTables, several, Table } from "../driver/table.js";

/** @typedef {import("./index.js").Run} Run */

const TABLES = 100;
const GAMES_AT_ONCE = 50;
export const PUSHES_A_GAME = 15;
const THINK_MS = 500;

/** Push as fast as answers come. Seating and clearing the tables is off the meter. */
export async function flatOut(stage, tableCount, seconds) {
  const cost = new Cost();
  let latencies = [];
  while (cost.seconds < seconds) {
    const tables = await seatTables(stage, tableCount);
    const more = await stage.metered(cost, () => closedLoop(tables, seconds - cost.seconds));
    latencies = latencies.concat(more);
    await clear(tables);
  }
  return { ...cost.per(latencies.length), ...spread(latencies) };
}

/** @type {Run} */
export async function pushes(stage, { seconds, count }) {
  await flatOut(stage, count(TABLES), seconds(2));
  return flatOut(stage, count(TABLES), seconds(4));
}

/** @type {Run} */
export async function games(stage, { seconds, count }) {
  const { adapter, ports } = stage;
  const onNew = async () => {
    const table = new Table(await adapter.seat(ports));
    await playShort(table);
    await table.close();
  };
  const fresh = Array(count(GAMES_AT_ONCE)).fill(onNew);
  // V8 takes some 2,000 games to compile Colyseus's way in, which until then costs twice as much.
  await repeat(stage, fresh, seconds(9));
  const figures = named("new", await repeat(stage, fresh, seconds(3)));

  const tables = await seatTables(stage, count(GAMES_AT_ONCE));
  await Promise.all(tables.map(playShort));
  const kept = tables.map(({ players }) => async () => {
    await adapter.again(players);
    await playShort(new Table(players));
  });
  await repeat(stage, kept, seconds(1));
  return { ...figures, ...named("kept", await repeat(stage, kept, seconds(2))) };
}

export async function playShort(table) {
  while (table.playable && table.ply < PUSHES_A_GAME) await table.push();
  await table.finish();
}

/** Run each of `plays` over and over, side by side. Every game that starts is finished and counted. */
async function repeat(stage, plays, seconds) {
  const cost = new Cost();
  const end = performance.now() + seconds * 1000;
  let played = 0;
  const keepPlaying = async (play) => {
    do {
      await play();
      played++;
    } while (performance.now() < end);
  };
  await stage.metered(cost, () => Promise.all(plays.map(keepPlaying)));
  return cost.per(played);
}

/** @type {Run} */
export async function latency(stage, { seconds, count }) {
  await flatOut(stage, count(TABLES), seconds(1.5));
  const tables = await seatTables(stage, count(TABLES));
  const think = await closedLoop(tables, seconds(3), THINK_MS);
  const cost = new Cost();
  const fixed = await stage.metered(cost, () => onSchedule(tables, seconds(4), THINK_MS));
  return {
    ...named("think", spread(think)),
    ...named("fixed", spread(fixed)),
    ...cost.per(fixed.length),
  };
}

/** @type {Run} */
export async function memory(stage, { count }) {
  const idle = await idleMemory(stage);
  const tables = await seatTables(stage, count(1000));
  await openAll(tables);
  return growth(idle, await stage.memory(), tables.length * 2);
}

/** The baseline, once a few games have made the server load whatever it loads late. */
export async function idleMemory(stage) {
  const tables = await seatTables(stage, 5);
  await openAll(tables);
  await clear(tables);
  return stage.memory();
}

/** The opening and its answer, so that every table is in play. */
export const openAll = (tables) =>
  several(tables.length, async (at) => {
    await tables[at].push();
    await tables[at].push();
  });

export function growth(idle, now, players) {
  const redis = (now.redis - idle.redis) / players;
  return {
    kib: (now.server - idle.server) / players + redis,
    redis_kib: redis,
    idle_mib: (idle.server + idle.redis) / 1024,
    total_mib: (now.server + now.redis) / 1024,
  };
}
