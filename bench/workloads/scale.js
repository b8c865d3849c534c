// What happens to Cubematch with many players, with other stores, and after a restart.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { median, named, spread } from "../driver/figures.js";
import { Cost } from "../driver/stage.js";
import { onSchedule, seatTables } from "../driver/table.js";
import { flatOut, growth, idleMemory, openAll } from "./compare.js";

/** @typedef {import("./index.js").Run} Run */

export const PUSH_EVERY_MS = 5000;

/** @type {Run} */
export async function hold1800(stage, scaled) {
  return hold(stage, scaled, 1800);
}

/** @type {Run} */
export async function hold18000(stage, scaled) {
  const empty = await resting(stage, scaled.seconds(2));
  const figures = await hold(stage, scaled, 18_000);
  // Ten seconds take in one keep-alive for every socket.
  const idle = await resting(stage, scaled.seconds(10));
  return {
    ...figures,
    empty_core_percent: empty,
    idle_core_percent: idle,
    idle_us_per_room_second: (((idle - empty) / 100) * 1e6) / (figures.players / 2),
  };
}

async function hold(stage, { seconds, count }, usualPlayers) {
  const idle = await idleMemory(stage);
  const tables = await seatTables(stage, count(usualPlayers / 2));
  const players = tables.length * 2;
  await openAll(tables);
  const cost = new Cost();
  const latencies = await stage.metered(cost, () => onSchedule(tables, seconds(10), PUSH_EVERY_MS));
  return {
    players,
    ...spread(latencies),
    ...cost.per(latencies.length),
    us_per_player_second: cost.per(players * cost.seconds).cpu_us,
    ...growth(idle, await stage.memory(), players),
  };
}

/** @returns {Promise<number>} The share of a core that goes when nobody does anything. */
async function resting(stage, seconds) {
  const cost = new Cost();
  await stage.metered(cost, () => sleep(seconds * 1000));
  return cost.per(1).core_percent;
}

/** @type {Run} */
export async function stores(stage, { seconds, count }) {
  await flatOut(stage, count(100), seconds(0.3));
  const busy = await flatOut(stage, count(100), seconds(2));
  const tables = await seatTables(stage, count(100));
  return { ...busy, ...named("fixed", spread(await onSchedule(tables, seconds(2), 500))) };
}

/** @type {Run} */
export async function restart(stage, { count }) {
  const tables = await seatTables(stage, count(5000));
  await openAll(tables);
  const players = tables.flatMap((table) => table.players);
  // A push is over once the opponent has it, which may be before the pusher does.
  await Promise.all(players.map((player) => player.until(() => player.ply === 2)));
  const [node] = stage.servers;
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const returns = players.map((player) => comeBack(player, stage.ports[0]).then(elapsed));
  await node.stop("SIGTERM");
  const stopped = elapsed();
  await node.start();
  const listening = elapsed();
  const startCpu = node.cpuSeconds;
  const cost = new Cost();
  const back = await stage.metered(cost, () => Promise.all(returns));
  const { core_percent, driver_percent } = cost.per(players.length);
  return {
    players: players.length,
    stopped_s: stopped,
    listening_s: listening,
    half_back_s: median(back),
    all_back_s: Math.max(...back),
    start_cpu_s: startCpu,
    back_cpu_s: cost.server + cost.redis,
    back_redis_s: cost.redis,
    core_percent,
    driver_percent,
  };
}

/** Once the connection is lost, try again with the Python library's pauses, until back in the seat. */
async function comeBack(player, port) {
  const { room, ply, seal } = player;
  await new Promise((resolve) => {
    player.onLost = resolve;
  });
  player.view = {};
  for (let failures = 0; ; failures++) {
    try {
      await new Promise((resolve, reject) => {
        player.onLost = reject;
        const joined = player.open(port).then(() => player.ask({ type: "join", room }));
        joined.then(resolve, reject);
      });
      break;
    } catch {
      await sleep((Math.min(100 * 2 ** failures, 2000) * (1 + Math.random())) / 2);
    }
  }
  assert.deepEqual([player.ply, player.seal], [ply, seal], "A game changed over the restart");
}
