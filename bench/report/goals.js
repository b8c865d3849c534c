// The goals: each is one figure over another, taken round by round within one run.

import { RELEASE } from "../driver/sides.js";
import { GAP, table } from "./markdown.js";

/**
 * @typedef {object} Goal
 * @property {string} title
 * @property {string} name Of the figure.
 * @property {string[]} parts Ours, and the one that it is divided by, each as "workload side".
 * @property {number} [must]
 * @property {number} [aim]
 */

const against = (side, workload, name) => ({
  name,
  parts: [`${workload} cubematch`, `${workload} ${side}`],
});

/** @type {Goal[]} */
const GOALS = [
  {
    title: `First visit to the page, against ${RELEASE}`,
    ...against(RELEASE, "page", "first_tap_ms"),
    must: 0.5,
    aim: 0.35,
  },
  { title: "… a later visit", ...against(RELEASE, "page", "later_tap_ms"), must: 0.2, aim: 0.1 },
  {
    title: "CPU per push, against tuned Colyseus in memory",
    ...against("colyseus", "pushes", "cpu_us"),
    must: 1.5,
    aim: 1,
  },
  {
    title: "… against Colyseus saving each move",
    ...against("colyseus-saving", "pushes", "cpu_us"),
    must: 0.9,
    aim: 0.6,
  },
  { title: `… against ${RELEASE}`, ...against(RELEASE, "pushes", "cpu_us"), must: 0.8 },
  {
    title: "Median latency, against Colyseus saving each move",
    ...against("colyseus-saving", "latency", "fixed_p50_ms"),
    must: 1,
  },
  { title: "… p99", ...against("colyseus-saving", "latency", "fixed_p99_ms"), must: 1 },
  {
    title: `CPU for 18,000 players who don't move, against ${RELEASE}`,
    ...against(RELEASE, "hold-18000", "idle_core_percent"),
    must: 0.5,
    aim: 0.2,
  },
  {
    title: "p99 at 18,000 players, against p99 at 1,800",
    name: "p99_ms",
    parts: ["hold-18000 cubematch", "hold-1800 cubematch"],
    must: 3,
    aim: 1.5,
  },
  {
    title: `… the same in ${RELEASE}`,
    name: "p99_ms",
    parts: [`hold-18000 ${RELEASE}`, `hold-1800 ${RELEASE}`],
  },
  {
    title: `CPU to take 10,000 players back, against ${RELEASE}`,
    ...against(RELEASE, "restart", "back_cpu_s"),
    must: 0.7,
    aim: 0.5,
  },
  {
    title: `Memory per seated player, against ${RELEASE}`,
    ...against(RELEASE, "memory", "kib"),
    must: 1,
  },
  { title: "… against tuned Colyseus", ...against("colyseus", "memory", "kib"), aim: 1 / 3 },
  {
    title: `Redis's memory for a finished game on its first day, against ${RELEASE}`,
    ...against(RELEASE, "finished", "first_day_bytes"),
    must: 0.5,
  },
  { title: "… afterwards", ...against(RELEASE, "finished", "later_bytes"), must: 0.5 },
];

/** Whether a goal rests on one side's figures in a workload. */
export const isInAGoal = (/** @type {string} */ workload, /** @type {string} */ side) =>
  GOALS.some(({ parts }) => parts.includes(`${workload} ${side}`));

/** @param {import("./results.js").Results} results */
export function goals(results) {
  const head = ["", "Ratio", "Rounds", "Must", "Aim"];
  return table(
    head,
    GOALS.map((goal) => [goal.title, ...cells(results, goal)]),
  );
}

/** @param {import("./results.js").Results} results @param {Goal} goal */
function cells(results, { name, parts, must, aim }) {
  if (!parts.every((part) => results.figure(...part.split(" "), name))) return [];
  const ratio = results.ratio(parts, name);
  if (!ratio) return ["needs one run of both, with no failure", GAP, GAP, GAP];
  const range = ratio.rounds > 1 ? ` (${ratio.least.toFixed(2)}–${ratio.most.toFixed(2)})` : "";
  return [
    `**${ratio.median.toFixed(2)}×**${range}`,
    String(ratio.rounds),
    verdict(ratio.median, must),
    verdict(ratio.median, aim),
  ];
}

function verdict(ratio, limit) {
  if (!limit) return GAP;
  const excess = ((ratio / limit - 1) * 100).toLocaleString("en", { maximumSignificantDigits: 2 });
  return `${Number(limit.toFixed(2))}×: ${ratio <= limit ? "met" : `missed by ${excess}%`}`;
}
