// The figures as Markdown, by the name of the marker that each table stands under.

import { rounded } from "../driver/figures.js";
import { SIDES } from "../driver/sides.js";
import { PUSHES_A_GAME } from "../workloads/compare.js";
import { RELEASES, RIVALS, WORKLOADS } from "../workloads/index.js";
import { PUSH_EVERY_MS } from "../workloads/scale.js";
import { goals } from "./goals.js";
import { GAP, table, UNMEASURED } from "./markdown.js";
import { shown } from "./results.js";

/** @typedef {import("./results.js").Results} Results */

const COMPARED = [
  ["**CPU per push**, µs", "pushes", "cpu_us"],
  ["… of which Redis, µs", "pushes", "redis_us"],
  ["… pushes a second", "pushes", "per_second"],
  ["… median latency at that rate, ms", "pushes", "p50_ms"],
  ["… the server's core busy, %", "pushes", "core_percent"],
  ["… the driver's core busy, %", "pushes", "driver_percent"],
  ["**CPU per game**, new connections, µs", "games", "new_cpu_us"],
  ["… the driver's core busy, %", "games", "new_driver_percent"],
  ["**CPU per game**, kept connections, µs", "games", "kept_cpu_us"],
  ["… the driver's core busy, %", "games", "kept_driver_percent"],
  ["**Latency**, 500 ms to think, median, ms", "latency", "think_p50_ms"],
  ["… p99, ms", "latency", "think_p99_ms"],
  ["**Latency**, fixed schedule, median, ms", "latency", "fixed_p50_ms"],
  ["… p99, ms", "latency", "fixed_p99_ms"],
  ["… CPU per push at that rate, µs", "latency", "cpu_us"],
  ["… the driver's core busy, %", "latency", "driver_percent"],
  ["**Memory per seated player**, KiB", "memory", "kib"],
  ["… idle baseline, MiB", "memory", "idle_mib"],
  ["**Bytes sent per push**", "pushes", "bytes"],
];

const VISITS = [
  ["First visit", "first"],
  ["Later visit", "later"],
].flatMap(([title, visit]) => [
  [`**${title}**, until a tap is taken, ms`, "page", `${visit}_tap_ms`],
  ["… with a round trip for each new socket, ms", "page-handshakes", `${visit}_tap_ms`],
  ["… until the server's welcome, with those, ms", "page-handshakes", `${visit}_welcome_ms`],
  ["… requests, with the WebSocket's", "page", `${visit}_requests`],
  ["… kB received", "page", `${visit}_kb`],
]);

const HELD = [
  ["Latency, median, ms", "p50_ms"],
  ["Latency, p99, ms", "p99_ms"],
  ["CPU per player, µs a second", "us_per_player_second"],
  ["Memory per player, KiB", "kib"],
  ["… of which Redis, KiB", "redis_kib"],
  ["Memory in all, MiB", "total_mib"],
  ["Redis's share of the CPU, %", "redis_percent"],
  ["The server's core busy, %", "core_percent"],
  ["The driver's core busy, %", "driver_percent"],
];

const STORED = [
  ["CPU per push, µs", "cpu_us"],
  ["Redis's share, %", "redis_percent"],
  ["Pushes a second", "per_second"],
  ["Median latency, ms", "fixed_p50_ms"],
  ["p99, ms", "fixed_p99_ms"],
];

const PARTY = [
  ["The first round is dealt, ms", "first_deal_ms"],
  ["The slowest later round is dealt, ms", "later_deal_ms"],
  ["Other tables' latency with no party, median, ms", "alone_p50_ms"],
  ["… p99, ms", "alone_p99_ms"],
  ["Beside the party, median, ms", "beside_p50_ms"],
  ["… p99, ms", "beside_p99_ms"],
  ["… the slowest push, ms", "beside_worst_ms"],
  ["Beside the party ÷ with none, median", "p50_ratio"],
  ["… p99", "p99_ratio"],
];

/** @type {Record<string, (results: Results) => string>} */
export const TABLES = {
  machine: conditions,
  goals,
  visits: sideBySide(RELEASES, VISITS),
  peers: sideBySide([...new Set([...RELEASES, ...RIVALS])], COMPARED),
  hold: (results) =>
    table(
      ["", "1,800 players", "18,000 players"],
      HELD.map(([title, name]) => [
        title,
        ...["hold-1800", "hold-18000"].map((workload) => cell(ours(results, workload, name))),
      ]),
    ),
  idle: listing("hold-18000", [
    ["An empty node, % of a core", "empty_core_percent"],
    ["18,000 players who don't move, % of a core", "idle_core_percent"],
    ["Each idle room and its two sockets, µs a second", "idle_us_per_room_second"],
  ]),
  stores: (results) =>
    table(
      ["", ...STORED.map(([title]) => title)],
      WORKLOADS.stores.sides.map((side) => [
        side === "cubematch" ? "One node, one Redis, `everysec`" : SIDES[side].title,
        ...STORED.map(([, name]) => cell(results.figure("stores", side, name))),
      ]),
    ),
  restart: listing("restart", [
    ["The old node has ended, s", "stopped_s"],
    ["The new node is listening, s", "listening_s"],
    ["Half are back in their seats, s", "half_back_s"],
    ["All are back, s", "all_back_s"],
    ["The new node's CPU until it listens, s", "start_cpu_s"],
    ["CPU from then until all are back, s", "back_cpu_s"],
    ["… of which Redis, s", "back_redis_s"],
    ["The server's core busy as they return, %", "core_percent"],
    ["The driver's core busy, %", "driver_percent"],
  ]),
  finished: listing("finished", [
    ["On its first day, bytes", "first_day_bytes"],
    ["Afterwards, bytes", "later_bytes"],
  ]),
  lobby: listing("lobby", [
    ["Pairing with a partner waiting, median, ms", "pair_p50_ms"],
    ["… p99, ms", "pair_p99_ms"],
    ["1,000 players queue at once: all paired, ms", "crowd_ms"],
    ["One table's latency with no watchers, median, ms", "unwatched_p50_ms"],
    ["… p99, ms", "unwatched_p99_ms"],
    ["With 100 watchers, median, ms", "watched_p50_ms"],
    ["… p99, ms", "watched_p99_ms"],
  ]),
  party: (results) =>
    table(
      ["", "On Redis", SIDES["in-process"].title],
      PARTY.map(([title, name]) => [
        title,
        ...WORKLOADS.party.sides.map((side) => cell(results.figure("party", side, name))),
      ]),
    ),
  million,
};

/** Where each part ran, and any way in which it fell short of the method. @param {Results} results */
function conditions({ parts }) {
  const machines = new Set(Object.values(parts).map(({ machine }) => machine));
  const unusual = Object.entries(parts).flatMap(([title, { length, size, rounds, failed }]) => {
    const few = rounds.length < (WORKLOADS[title.split(" ")[0]]?.once ? 1 : 3);
    const ways = [
      length !== 1 && `\`--length ${length}\``,
      size !== 1 && `\`--size ${size}\``,
      few && `\`--rounds ${rounds.length}\``,
      failed && `${failed} failed`,
    ].filter(Boolean);
    return ways.length ? [{ title: `\`${title}\``, ways: ways.join(", ") }] : [];
  });
  const listed = [...Map.groupBy(unusual, ({ ways }) => ways)].map(
    ([ways, group]) => `- ${ways}: ${group.map(({ title }) => title).join(", ")}`,
  );
  const lines = [...machines].map((machine) => `Measured on ${machine}.`);
  if (unusual.length) lines.push("", "These parts differ from the method below:", "", ...listed);
  return lines.join("\n") || UNMEASURED;
}

/** @param {Results} results */
function million(results) {
  const needed = [
    ["hold-18000", "players"],
    ["hold-18000", "cpu_us"],
    ["hold-18000", "redis_us"],
    ["hold-18000", "kib"],
    ["hold-18000", "redis_kib"],
    ["games", "kept_cpu_us"],
    ["games", "kept_redis_us"],
    ["finished", "first_day_bytes"],
    ["lobby", "crowd"],
    ["lobby", "crowd_ms"],
  ].map(([workload, name]) => ours(results, workload, name)?.median);
  if (needed.includes(undefined)) return UNMEASURED;
  const [held, pushUs, pushRedisUs, kib, redisKiB, gameUs, gameRedisUs, gameBytes, crowd, crowdMs] =
    needed;
  const players = 1e6;
  const pushes = players / 2 / (PUSH_EVERY_MS / 1000);
  const games = pushes / PUSHES_A_GAME;
  const cores = (perPush, perGame) => (pushes * perPush + games * perGame) / 1e6;
  const gib = (kibibytes) => kibibytes / 2 ** 20;
  const rows = [
    ["Pushes a second", pushes],
    ["Games a second", games],
    ["Nodes, by their sockets", Math.ceil(players / held)],
    ["Busy cores in the nodes", cores(pushUs - pushRedisUs, gameUs - gameRedisUs)],
    ["Busy cores in Redis", cores(pushRedisUs, gameRedisUs)],
    ["Memory in the nodes, GiB", gib(players * (kib - redisKiB))],
    ["Memory in Redis for the games in play, GiB", gib(players * redisKiB)],
    ["Memory in Redis for each hour's finished games, GiB", gib((games * 3600 * gameBytes) / 1024)],
    ["Games a second that the queue was seen to pair", crowd / 2 / (crowdMs / 1000)],
  ];
  return table(
    ["", "A million players"],
    rows.map(([title, value]) => [title, rounded(value)]),
  );
}

/** A column for each side. @param {string[][]} rows Each has a title, a workload and a figure. */
function sideBySide(sides, rows) {
  return (results) =>
    table(
      ["", ...sides.map((side) => SIDES[side].title)],
      rows.map(([title, workload, name]) => [
        title,
        ...sides.map((side) => cell(results.figure(workload, side, name))),
      ]),
    );
}

/** One workload's figures, beside the release's if that runs the workload too. */
function listing(workload, rows) {
  return sideBySide(
    RELEASES.filter((side) => WORKLOADS[workload].sides.includes(side)),
    rows.map(([title, name]) => [title, workload, name]),
  );
}

const ours = (results, workload, name) => results.figure(workload, "cubematch", name);
const cell = (figure) => (figure ? shown(figure) : GAP);
