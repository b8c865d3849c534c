// Starting trials: what the machine must have, what it is, and one trial from start to clean-up.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, release, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { PYTHON, pinned } from "./child.js";

const BENCH = join(import.meta.dirname, "..");
const PEERS = { Colyseus: "@colyseus/core", "boardgame.io": "boardgame.io" };
const TRIAL_SECONDS = 180;
const NURSERY_MIB = 512;

/** Something for whoever runs the benchmark to put right. */
export class Mistake extends Error {}

/** Check for the programs, and install the peers. @returns {{server: number, driver: number}} */
export function prepare(/** @type {boolean} */ withPeers) {
  for (const program of ["taskset", "setpriv", "redis-server", PYTHON]) {
    if (spawnSync(program, ["--version"]).error) {
      throw new Mistake(`${program} is missing. See docs/explanation/benchmark.md.`);
    }
  }
  if (withPeers && !Object.values(PEERS).every((name) => existsSync(manifest(name)))) {
    const words = ["install", "--no-package-lock", "--no-audit", "--no-fund"];
    if (spawnSync("npm", words, { cwd: BENCH, stdio: ["ignore", 2, 2] }).status !== 0) {
      throw new Mistake("npm could not install the peers.");
    }
  }
  const allowed = /Cpus_allowed_list:\s*(.*)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
  const cores = allowed.split(/[-,]/).map(Number);
  if (cores.length === 1) console.error("With one core, the driver takes time from the server.");
  return { server: cores[0], driver: cores.at(-1) };
}

/** Install an earlier release, unless it is there. @returns {string} Its PYTHONPATH. */
export function installRelease(/** @type {string} */ version) {
  const script = join(import.meta.dirname, "release.py");
  const { status, stdout, stderr } = spawnSync(PYTHON, ["-P", script, version]);
  if (status !== 0) throw new Mistake(`The side ${version} can't run: ${String(stderr).trim()}`);
  return String(stdout).trim();
}

export function describeMachine() {
  const said = (program, ...words) => execFileSync(program, words).toString().trim();
  const peers = Object.entries(PEERS)
    .filter(([, name]) => existsSync(manifest(name)))
    .map(([title, name]) => `${title} ${JSON.parse(readFileSync(manifest(name))).version}`);
  return [
    `${cpus().length} cores of ${cpus()[0].model.trim()}`,
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
    `Linux ${/^\d+\.\d+/.exec(release())}`,
    `files on ${said("df", "--output=fstype", tmpdir()).split("\n").at(-1)}`,
    said(PYTHON, "--version"),
    `Redis ${/v=(\S+)/.exec(said("redis-server", "--version"))[1]}`,
    `Node ${process.versions.node}`,
    ...peers,
  ].join(", ");
}

/** @returns {Promise<Record<string, number> | undefined>} The figures, unless the trial failed. */
export async function runTrial(trial, cores) {
  const folder = mkdtempSync(join(tmpdir(), "cubematch-bench-"));
  const order = JSON.stringify({ ...trial, core: cores.server, folder });
  const script = join(import.meta.dirname, "trial.js");
  const bounds = trial.largeNursery ? ["min", "max"] : [];
  const nursery = bounds.map((bound) => `--${bound}-semi-space-size=${NURSERY_MIB}`);
  const node = [process.execPath, "--expose-gc", ...nursery];
  const [program, ...words] = pinned(cores.driver, [...node, script, order]);
  const seconds = TRIAL_SECONDS * Math.max(1, trial.length);
  const child = spawn(program, words, {
    stdio: ["ignore", "ignore", "inherit", "pipe"],
    timeout: Math.ceil(seconds * 1000),
  });
  let interrupted = false;
  const interrupt = () => {
    interrupted = true;
    child.kill();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const [figures, [code]] = await Promise.all([text(child.stdio[3]), once(child, "exit")]);
  rmSync(folder, { recursive: true, maxRetries: 5 });
  process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  if (interrupted) throw new Mistake("Interrupted.");
  if (code === 0) return JSON.parse(figures);
  console.error(child.killed ? `That trial was stopped after ${seconds} s.` : "That trial failed.");
  process.exitCode = 1;
}

const manifest = (name) => join(BENCH, "node_modules", name, "package.json");
