// A party's host and players. They have a thread of their own, which gives way to the main one, so
// that reading their long frames adds nothing to the latency that the other tables measure.
// Its one message is the milliseconds that each round took to deal.

import assert from "node:assert/strict";
import { constants, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { Connection } from "../adapters/cubematch.js";
import { below, several, Table } from "./table.js";

const FEWEST_PUSHES = 3;

const { ports, rounds, restMs, thinkMs } = workerData;
setPriority(constants.priority.PRIORITY_LOW); // On Linux, of this thread alone.

/** A short game, which either seat may lose. @returns {Promise<number>} When it was resigned. */
async function play(pair) {
  const table = new Table(pair.toSorted((one, other) => one.view.seat - other.view.seat));
  for (let left = FEWEST_PUSHES + below(2); left > 0 && table.playable; left--) {
    await sleep(thinkMs * (0.5 + Math.random()));
    await table.push();
  }
  const resigned = performance.now();
  await table.finish();
  return resigned;
}

const host = await new Connection().open(ports[0]);
await host.ask({ type: "create_party", format: "rounds", rounds });
const { party } = host.party;
const players = await several(workerData.players, async (at) => {
  const player = await new Connection().open(ports[at % ports.length]);
  await player.ask({ type: "join_party", party });
  return player;
});

const waits = [];
let due = performance.now();
host.send({ type: "start_party", party });
while (waits.length < rounds) {
  await Promise.all(players.map((player) => player.until(() => player.phase === "opening")));
  waits.push(performance.now() - due);
  const pairs = [...Map.groupBy(players, ({ room }) => room).values()];
  assert.equal(pairs.length, players.length / 2);
  due = Math.max(...(await Promise.all(pairs.map(play)))) + restMs;
}

await host.until(() => host.party.phase === "over");
assert(host.party.standings.every(({ played }) => played === rounds));
await Promise.all([host, ...players].map((one) => one.close()));
parentPort.postMessage(waits);
