import { RELEASE } from "../driver/sides.js";
import { games, latency, memory, pushes } from "./compare.js";
import { lobby } from "./lobby.js";
import { rules } from "./rules.js";
import { hold1800, hold18000, restart, stores } from "./scale.js";

/**
 * @callback Run
 * @param {import("../driver/stage.js").Stage} stage
 * @param {{seconds: (usual: number) => number, count: (usual: number) => number}} scaled
 *   The usual durations and counts, as `--length` and `--size` change them.
 * @returns {Promise<Record<string, number>>}
 */

export const RIVALS = ["cubematch", "colyseus", "colyseus-default", "boardgame"];

/** @type {Record<string, {run: Run, sides: string[], once?: boolean, oursOnly?: boolean}>} */
export const WORKLOADS = {
  rules: { run: rules, sides: RIVALS, once: true },
  pushes: { run: pushes, sides: [RELEASE, ...RIVALS] },
  games: { run: games, sides: RIVALS },
  latency: { run: latency, sides: RIVALS },
  memory: { run: memory, sides: RIVALS },
  stores: { run: stores, sides: ["cubematch", "two-nodes", "cluster", "always", "in-process"] },
  "hold-1800": { run: hold1800, sides: ["cubematch"] },
  "hold-18000": { run: hold18000, sides: ["cubematch"] },
  restart: { run: restart, sides: ["cubematch"], oursOnly: true },
  lobby: { run: lobby, sides: ["cubematch"], oursOnly: true },
};
