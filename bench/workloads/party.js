// A party of 200: how soon each round is dealt, and what the other tables notice of it.

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { named, spread } from "../driver/figures.js";
import { clear, onSchedule, seatTables } from "../driver/table.js";
import { flatOut } from "./compare.js";

const PLAYERS = 200;
const ROUNDS = 4;
const OTHER_TABLES = 50;
const PUSH_EVERY_MS = 500;
/** In place of 13, which would only make the run longer and the party a lighter load. */
const REST_SECONDS = 2;

/** How this workload's nodes differ from the others'. */
export const PARTY_NODE = {
  limited: true,
  env: { CUBEMATCH_INTERNAL_PARTY_REST_SECONDS: String(REST_SECONDS) },
};

/** @type {import("./index.js").Run} */
export async function party(stage, { seconds, count }) {
  const onRedis = stage.stores.length > 0;
  const hold = async () => {
    const workerData = {
      ports: stage.ports,
      players: 2 * count(PLAYERS / 2),
      rounds: Math.max(2, Math.min(ROUNDS, Math.ceil(seconds(ROUNDS)))),
      restMs: REST_SECONDS * 1000,
      thinkMs: onRedis ? seconds(1000) : 0,
    };
    const crowd = new Worker(new URL("../driver/party-crowd.js", import.meta.url), { workerData });
    const [[first, ...later]] = await once(crowd, "message");
    return { players: workerData.players, first_deal_ms: first, later_deal_ms: Math.max(...later) };
  };
  if (!onRedis) return hold();

  /** The other tables' latencies, for so long or until the signal. */
  const others = async (length, signal) => {
    const tables = await seatTables(stage, count(OTHER_TABLES));
    const latencies = await onSchedule(tables, length, seconds(PUSH_EVERY_MS), signal);
    await clear(tables);
    return latencies;
  };
  await flatOut(stage, 1, seconds(0.3));
  const before = await others(seconds(5));
  const over = new AbortController();
  const [during, dealing] = await Promise.all([
    others(Infinity, over.signal),
    hold().finally(() => over.abort()),
  ]);
  const [alone, beside] = [spread([...before, ...(await others(seconds(5)))]), spread(during)];
  return {
    ...dealing,
    ...named("alone", alone),
    ...named("beside", beside),
    beside_worst_ms: Math.max(...during),
    p50_ratio: beside.p50_ms / alone.p50_ms,
    p99_ratio: beside.p99_ms / alone.p99_ms,
  };
}
