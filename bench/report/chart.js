// The comparison as a picture: a panel of bars for each of the main figures.

import { rounded } from "../driver/figures.js";
import { SIDES } from "../driver/sides.js";
import { RIVALS } from "../workloads/index.js";

const PANELS = [
  ["CPU per push, µs", "pushes", "cpu_us"],
  ["Memory per seated player, KiB", "memory", "kib"],
  ["CPU per game on new connections, µs", "games", "new_cpu_us"],
  ["CPU per game on kept connections, µs", "games", "kept_cpu_us"],
  ["Median latency on a fixed schedule, ms", "latency", "fixed_p50_ms"],
  ["p99 latency on a fixed schedule, ms", "latency", "fixed_p99_ms"],
];
const PANEL = { width: 410, height: 159 };
const BAR = { left: 130, longest: 210, height: 16, step: 23 };
const MARGIN = 20;
const NOTE =
  "Shorter is better. Bars are medians and lines are ranges. A broken bar is off the scale.";

/** @param {import("./results.js").Results} results @returns {string | undefined} SVG. */
export function chart(results) {
  const panels = PANELS.map(([title, workload, name]) => ({
    title,
    bars: RIVALS.map((side) => ({ side, ...results.figure(workload, side, name) })).filter(
      ({ median }) => median > 0,
    ),
  })).filter(({ bars }) => bars.length);
  if (!panels.length) return undefined;
  const width = 2 * (PANEL.width + MARGIN);
  const height = Math.ceil(panels.length / 2) * PANEL.height + 2 * MARGIN + 10;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}"` +
      ' font-family="system-ui, sans-serif" font-size="13" fill="#1f2933">',
    "<title>Cubematch beside Colyseus and boardgame.io</title>",
    '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
    ...panels.flatMap(panel),
    `<text x="${MARGIN}" y="${height - MARGIN}" fill="#52606d">${NOTE}</text>`,
    "</svg>\n",
  ].join("\n");
}

function panel({ title, bars }, index) {
  // A side that is far behind would flatten the two that are close.
  const limit = 3 * Math.max(...bars.slice(0, 2).map(({ median }) => median));
  const scale = Math.min(limit, Math.max(...bars.map(({ most }) => most)));
  const x = MARGIN + (index % 2) * PANEL.width;
  const y = MARGIN + Math.floor(index / 2) * PANEL.height;
  return [
    `<g transform="translate(${x} ${y})">`,
    `<text y="14" font-weight="600">${title}</text>`,
    ...bars.flatMap((figure, at) => bar(figure, 26 + at * BAR.step, scale)),
    "</g>",
  ];
}

function bar({ side, median, least, most }, y, scale) {
  const x = (value) => BAR.left + Math.round(Math.min(Math.max(value / scale, 0), 1) * BAR.longest);
  const colour = side === "cubematch" ? "#2680c2" : "#9aa5b1";
  return [
    `<text y="${y + 13}">${SIDES[side].title}</text>`,
    `<path d="M${BAR.left} ${y}H${x(median)}v${BAR.height}H${BAR.left}z" fill="${colour}"/>`,
    median > scale
      ? `<path d="M${x(scale) - 16} ${y - 2}l-8 ${BAR.height + 4}" stroke="#fff" stroke-width="5"/>`
      : `<path d="M${x(least)} ${y + BAR.height / 2}H${x(most)}" stroke="#1f2933"/>`,
    `<text x="${x(most) + 6}" y="${y + 13}">${rounded(median)}</text>`,
  ];
}
