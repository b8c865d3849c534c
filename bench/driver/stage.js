// One side's processes for one trial, and the meters on them.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Child, freePort, PYTHON, pinned } from "./child.js";
import { bytesReceived } from "./sockets.js";

const CLUSTER_SLOTS = [
  [0, 5460],
  [5461, 10922],
  [10923, 16383],
];

const sum = (children, reading) => children.reduce((total, child) => total + child[reading], 0);

/**
 * @typedef {object} NodeOptions
 * @property {boolean} [limited] Keep the default rate limits.
 * @property {Record<string, string>} [env]
 */

export class Stage {
  /** @type {Child[]} */ servers = [];
  /** @type {Child[]} */ stores = [];
  /** @type {number[]} */ ports = [];
  /** The module in adapters/ that speaks to these servers. */
  adapter;
  #isPeer = false;

  /** @param {number} core @param {string} folder @param {NodeOptions} [nodeOptions] */
  constructor(core, folder, nodeOptions = {}) {
    this.nodeOptions = nodeOptions;
    this.core = core;
    this.folder = folder;
  }

  /** On a Unix socket, like the one that a server starts for itself. @returns {Promise<string>} */
  async redis(appendfsync = "everysec") {
    await this.#startRedis(appendfsync, "--port", 0, "--unixsocket", this.#socket);
    return `unix://${encodeURI(this.#socket)}`;
  }

  /** Give a command to the Redis that `redis` started. */
  askRedis(...words) {
    return String(
      execFileSync("redis-cli", ["-e", "-s", this.#socket, ...words.map(String)]),
    ).trim();
  }

  get #socket() {
    return join(this.folder, "redis.sock");
  }

  /** Three masters and no replicas. @returns {Promise<string>} The URL of one. */
  async cluster() {
    const ask = (url, ...words) =>
      execFileSync("redis-cli", ["-u", url, "CLUSTER", ...words.map(String)]).toString();
    const urls = [];
    for (const slots of CLUSTER_SLOTS) {
      const [port, bus] = [await freePort(), await freePort()];
      const member = ["--cluster-enabled", "yes", "--cluster-port", bus];
      await this.#startRedis("everysec", "--port", port, "--bind", "127.0.0.1", ...member);
      const url = `redis://127.0.0.1:${port}`;
      ask(url, "ADDSLOTSRANGE", ...slots);
      for (const other of urls) ask(other, "MEET", "127.0.0.1", port, bus);
      urls.push(url);
    }
    while (!urls.every((url) => ask(url, "INFO").includes("cluster_state:ok"))) await sleep(100);
    return urls[0];
  }

  /**
   * A Cubematch node.
   * @param {string} [redis] With none, it is kept from finding one, and uses its own store.
   * @param {string} [release] The folder of an earlier release, to run in place of today's code.
   */
  async node(redis, release) {
    const port = await freePort();
    const data = join(this.folder, `node-${port}`);
    mkdirSync(data);
    const program = redis ? [PYTHON] : ["env", `PATH=${data}`, executableOf(PYTHON)];
    const flags = ["--port", port, "--data", data];
    if (!this.nodeOptions.limited) flags.push("--no-rate-limits");
    if (redis) flags.push("--redis", redis);
    const command = pinned(this.core, [...program, "-P", "-m", "cubematch_server", ...flags]);
    const env = {
      ...process.env,
      ...this.nodeOptions.env,
      ...(release && { PYTHONPATH: release }),
    };
    await this.#start(this.servers, new Child(command, "Ctrl-C stops it", env));
    this.ports.push(port);
    this.adapter = await import("../adapters/cubematch.js");
  }

  /** @param {string} name Of a file in both peers/ and adapters/. */
  async peer(name, ...words) {
    const port = await freePort();
    const script = join(import.meta.dirname, `../peers/${name}.js`);
    const command = pinned(this.core, [process.execPath, "--expose-gc", script, port, ...words]);
    const env = { ...process.env, NODE_ENV: "production" };
    await this.#start(this.servers, new Child(command, "ready", env));
    this.ports.push(port);
    this.#isPeer = true;
    this.adapter = await import(`../adapters/${name}.js`);
  }

  async stop() {
    for (const child of [...this.servers, ...this.stores]) await child.stop();
  }

  /** Resident KiB. A peer first collects its garbage, so that it is charged only for what it keeps. */
  async memory() {
    if (this.#isPeer) {
      await this.servers[0].ask("collected");
      await sleep(300); // V8 gives pages back on another thread.
    }
    return { server: sum(this.servers, "residentKiB"), redis: sum(this.stores, "residentKiB") };
  }

  /**
   * Do some work, and add what it cost to `cost`.
   * @template T @param {Cost} cost @param {() => Promise<T>} work
   */
  async metered(cost, work) {
    const before = this.#meters();
    const result = await work();
    for (const [meter, now] of Object.entries(this.#meters())) cost[meter] += now - before[meter];
    return result;
  }

  #meters() {
    const { user, system } = process.cpuUsage();
    return {
      seconds: performance.now() / 1000,
      server: sum(this.servers, "cpuSeconds"),
      redis: sum(this.stores, "cpuSeconds"),
      driver: (user + system) / 1e6,
      bytes: bytesReceived(),
    };
  }

  #startRedis(appendfsync, ...options) {
    const folder = mkdtempSync(join(this.folder, "redis-"));
    const keeping = ["--save", "", "--appendonly", "yes", "--appendfsync", appendfsync];
    const command = pinned(this.core, ["redis-server", "--dir", folder, ...keeping, ...options]);
    // Its versions differ in the rest of "ready to accept connections".
    return this.#start(this.stores, new Child(command, "to accept connections"));
  }

  #start(group, child) {
    group.push(child);
    return child.start();
  }
}

/** Seconds on the clock, seconds of CPU by who used them, and bytes sent. */
export class Cost {
  seconds = 0;
  server = 0;
  redis = 0;
  driver = 0;
  bytes = 0;

  /** The figures for each of `count` pushes, games or players. */
  per(/** @type {number} */ count) {
    const cpu = this.server + this.redis;
    return {
      cpu_us: (cpu / count) * 1e6,
      redis_us: (this.redis / count) * 1e6,
      redis_percent: cpu && (this.redis / cpu) * 100,
      per_second: count / this.seconds,
      bytes: this.bytes / count,
      core_percent: (cpu / this.seconds) * 100,
      driver_percent: (this.driver / this.seconds) * 100,
    };
  }
}

const executableOf = (python) =>
  execFileSync(python, ["-c", "import sys; print(sys.executable)"]).toString().trim();
