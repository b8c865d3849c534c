// The benchmark's one command. docs/explanation/benchmark.md explains what it measures.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { describeMachine, installRelease, Mistake, prepare, runTrial } from "./driver/launch.js";
import { SIDES } from "./driver/sides.js";
import { goals, isInAGoal } from "./report/goals.js";
import { PAGE, writePage } from "./report/page.js";
import { Results } from "./report/results.js";
import { TABLES } from "./report/tables.js";
import { WORKLOADS } from "./workloads/index.js";

const USAGE = `Usage: node bench/run.js [WORKLOAD...] [options]

With no arguments, or only --save, it runs everything and writes the figures into docs/explanation/performance.md.

  --sides A,B   run only these sides, of any workload
  --rounds N    rounds of each (3, or more where a goal needs them)
  --others N    rounds of whatever no goal rests on. With 0, only the goals are measured
  --length X    multiply every duration by X (1)
  --size X      multiply every count of tables and players by X (at most 1)
  --save FILE   keep the figures in FILE, after every trial
  --load FILE   start from saved figures. Repeatable; the later replace the earlier.
                With no WORKLOAD, nothing is run
  --write PAGE  write the figures into PAGE, such as docs/explanation/performance.md
  --table NAME  with --write, replace only the table under that marker. Repeatable

Workloads: ${Object.keys(WORKLOADS).join(", ")}
Sides: ${Object.keys(SIDES).join(", ")}`;

const USUAL_ROUNDS = 3;

const OPTIONS = {
  sides: { type: "string" },
  rounds: { type: "string" },
  others: { type: "string" },
  length: { type: "string", default: "1" },
  size: { type: "string", default: "1" },
  save: { type: "string" },
  load: { type: "string", multiple: true, default: [] },
  write: { type: "string" },
  table: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
};

async function main() {
  const { values, positionals, tokens } = parseArgs({
    options: OPTIONS,
    allowPositionals: true,
    tokens: true,
  });
  if (values.help) return console.log(USAGE);
  const scale = { length: number(values, "length", 20), size: number(values, "size", 1) };
  for (const name of values.table ?? []) known("table", name, TABLES);
  const everything = !positionals.length && !values.load.length;
  const plan = planned(everything ? Object.keys(WORKLOADS) : positionals, values);
  const results = Results.load(values.load);
  const save = () => values.save && writeFileSync(values.save, JSON.stringify(results, null, 1));

  if (plan.length) {
    const cores = prepare(plan.some(({ side }) => SIDES[side].peer));
    const sides = [...new Set(plan.map(({ side }) => side))];
    const here = sides.filter((side) => installed(side, Boolean(values.sides)));
    const parts = plan.filter(({ side }) => here.includes(side));
    const conditions = { ...scale, machine: describeMachine(), run: new Date().toISOString() };
    for (const { workload, side } of parts) results.begin(workload, side, conditions);
    for (const { workload, side, round } of inTurns(parts)) {
      console.error(`${workload}: ${side}, round ${round + 1}`);
      const trial = { workload, side, ...scale, largeNursery: WORKLOADS[workload].largeNursery };
      results.add(workload, side, await runTrial(trial, cores));
      save();
    }
  }
  save();
  console.log(`${results}\n\n${goals(results)}`);
  // Only a full run replaces the published figures unasked.
  const full = tokens.every(({ name }) => name === "save") && !process.exitCode;
  if (values.write || full) writePage(results, values.write ?? PAGE, values.table);
}

/** @returns {{workload: string, side: string, rounds: number}[]} */
function planned(workloads, values) {
  const sides = values.sides?.split(",");
  for (const name of workloads) known("workload", name, WORKLOADS);
  for (const name of sides ?? []) known("side", name, SIDES);
  const given = (name) => values[name] && Math.ceil(number(values, name, 100));
  const asked = given("rounds");
  const others = values.others === "0" ? 0 : (given("others") ?? asked ?? USUAL_ROUNDS);
  const plan = [...new Set(workloads)].flatMap((workload) => {
    const { sides: usual, oursOnly, once, rounds = USUAL_ROUNDS } = WORKLOADS[workload];
    return (sides ?? usual)
      .filter((side) => !(oursOnly && SIDES[side].peer))
      .map((side) => {
        const wanted = isInAGoal(workload, side) ? (asked ?? rounds) : others;
        return { workload, side, rounds: once ? Math.min(wanted, 1) : wanted };
      })
      .filter(({ rounds }) => rounds);
  });
  if (workloads.length && !plan.length) {
    throw new Mistake(`Those options leave no side to run ${workloads.join(" or ")}.`);
  }
  return plan;
}

/** A round goes through every workload, so that a ratio between two of them is of the same minute. */
function* inTurns(parts) {
  for (let round = 0; parts.some(({ rounds }) => rounds > round); round++) {
    const left = parts.filter(({ rounds }) => rounds > round);
    for (const sides of Map.groupBy(left, ({ workload }) => workload).values()) {
      // Each round starts with another side, so that none always follows the same one.
      for (const turn of sides.keys()) yield { ...sides[(turn + round) % sides.length], round };
    }
  }
}

/** A release that can't be installed is left out, unless it was asked for by name. */
function installed(side, named) {
  try {
    if (SIDES[side].release) installRelease(side);
    return true;
  } catch (error) {
    if (named) throw error;
    console.error(`${error.message}\nGoing on without it.`);
    return false;
  }
}

function known(kind, name, all) {
  if (Object.hasOwn(all, name)) return;
  throw new Mistake(`There is no ${kind} "${name}". Choose from ${Object.keys(all).join(", ")}.`);
}

function number(values, name, most) {
  const value = Number(values[name]);
  if (value > 0 && value <= most) return value;
  throw new Mistake(`Give --${name} a number above 0 and up to ${most}, not "${values[name]}".`);
}

try {
  await main();
} catch (error) {
  if (!(error instanceof Mistake || error.syscall || error.code?.startsWith("ERR_PARSE_ARGS"))) {
    throw error;
  }
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}
