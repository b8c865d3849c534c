import { RELEASE } from "../driver/sides.js";
import { games, latency, memory, pushes } from "./compare.js";
import { finished } from "./finished.js";
import { lobby } from "./lobby.js";
import { page, pageWithHandshakes } from "./page.js";
import { PARTY_NODE, party } from "./party.js";
import { rules } from "./rules.js";
import { hold1800, hold18000, restart, stores } from "./scale.js";

/**
 * @callback Run
 * @param {import("../driver/stage.js").Stage} stage
 * @param {{seconds: (usual: number) => number, count: (usual: number) => number}} scaled
 *   The usual durations and counts, as `--length` and `--size` change them.
 * @returns {Promise<Record<string, number>>}
 */

/**
 * @typedef {object} Workload
 * @property {Run} run
 * @property {string[]} sides
 * @property {number} [rounds] For the sides that a goal rests on, if the usual number is too few.
 * @property {boolean} [once] Whether one round settles it, since nothing in it is timed.
 * @property {boolean} [oursOnly]
 * @property {boolean} [largeNursery] With 18,000 sockets, one garbage collection in the driver takes
 *   60 ms, and three would make the p99. A nursery that holds all that a timed spell allocates
 *   prevents them. It also slows the driver, so the workloads that run flat out go without.
 * @property {import("../driver/stage.js").NodeOptions} [node]
 */

export const RIVALS = ["cubematch", "colyseus", "colyseus-saving", "colyseus-default", "boardgame"];
const IN_MEMORY_AND_OURS = RIVALS.filter((side) => side !== "colyseus-saving");
export const RELEASES = ["cubematch", RELEASE];

/** @type {Record<string, Workload>} */
export const WORKLOADS = {
  rules: { run: rules, sides: RIVALS, once: true },
  pushes: { run: pushes, sides: [RELEASE, ...RIVALS], rounds: 7 },
  games: { run: games, sides: IN_MEMORY_AND_OURS },
  latency: { run: latency, sides: RIVALS, rounds: 7 },
  memory: { run: memory, sides: [RELEASE, ...IN_MEMORY_AND_OURS] },
  finished: { run: finished, sides: RELEASES, once: true, oursOnly: true },
  stores: { run: stores, sides: ["cubematch", "two-nodes", "cluster", "always", "in-process"] },
  "hold-1800": { run: hold1800, sides: RELEASES, largeNursery: true },
  "hold-18000": { run: hold18000, sides: RELEASES, largeNursery: true },
  restart: { run: restart, sides: RELEASES, oursOnly: true },
  page: { run: page, sides: RELEASES, rounds: 5, oursOnly: true },
  "page-handshakes": { run: pageWithHandshakes, sides: RELEASES, oursOnly: true },
  lobby: { run: lobby, sides: ["cubematch"], oursOnly: true },
  party: { run: party, sides: ["cubematch", "in-process"], oursOnly: true, node: PARTY_NODE },
};
