// What a finished game leaves in Redis: its room, its archived game, its place in two histories,
// and Redis's own overhead for each key and its expiry.

import { setTimeout as sleep } from "node:timers/promises";
import { seatTables, Table } from "../driver/table.js";
import { playShort } from "./compare.js";

const TABLES = 50;
/** Histories of many lengths, so that no one size class of the allocator decides their cost. */
const gamesAt = (/** @type {number} */ table) => 10 + table;

const PASS_A_DAY = `
for _, key in ipairs(redis.call('KEYS', 'cm:*')) do
  local left = redis.call('TTL', key)
  if left >= 0 and left <= 24 * 60 * 60 then redis.call('DEL', key) end
end`;

const OWED_AND_STORED = `
local owed, stored = #redis.call('KEYS', 'cm:*:due'), 0
for _, key in ipairs(redis.call('KEYS', 'cm:*:room:*')) do
  stored = stored + redis.call('STRLEN', key)
end
return owed .. ' ' .. stored`;

/** @type {import("./index.js").Run} */
export async function finished(stage, { count }) {
  const tables = await seatTables(stage, count(TABLES));
  await Promise.all(tables.map(playAndLeave));
  await atRest(stage);
  stage.askRedis("EVAL", PASS_A_DAY, 0);
  allocated(stage); // Redis allocates its statistics for a command at that command's first use.
  const before = allocated(stage);

  let games = 0;
  const keepPlaying = async ({ players }, at) => {
    for (let played = 0; played < count(gamesAt(at)); played++, games++) {
      await stage.adapter.meet(players);
      await playAndLeave(new Table(players));
    }
  };
  await Promise.all(tables.map(keepPlaying));
  await atRest(stage);
  const firstDay = allocated(stage);
  stage.askRedis("EVAL", PASS_A_DAY, 0);
  return {
    games,
    first_day_bytes: (firstDay - before) / games,
    later_bytes: (allocated(stage) - before) / games,
  };
}

async function playAndLeave(table) {
  await playShort(table);
  await Promise.all(table.players.map((one) => one.ask({ type: "leave", room: one.room })));
}

/** Until every ending is settled, and the rooms have stopped changing. */
async function atRest(stage) {
  for (let last; ; await sleep(200)) {
    const now = stage.askRedis("EVAL", OWED_AND_STORED, 0);
    if (now === last && now.startsWith("0 ")) return;
    last = now;
  }
}

/** Bytes, without the buffers that come and go. */
function allocated(stage) {
  const info = stage.askRedis("INFO", "memory");
  const bytes = (name) => Number(new RegExp(`^${name}:(\\d+)`, "m").exec(info)[1]);
  return bytes("used_memory") - bytes("mem_clients_normal") - bytes("mem_aof_buffer");
}
