// The page's visits, beside the release's.

import { SIDES } from "../driver/sides.js";
import { RELEASES } from "../workloads/index.js";
import { GAP, table } from "./markdown.js";
import { shown } from "./results.js";

const rowsOf = (title, visit) => [
  [`**${title}**, until a tap is taken, ms`, "page", `${visit}_tap_ms`],
  ["… with a round trip for each new socket, ms", "page-handshakes", `${visit}_tap_ms`],
  ["… until the server's welcome, with those, ms", "page-handshakes", `${visit}_welcome_ms`],
  ["… requests, with the WebSocket's", "page", `${visit}_requests`],
  ["… kB received", "page", `${visit}_kb`],
];

/** @param {import("./results.js").Results} results */
export function visits(results) {
  const rows = [...rowsOf("First visit", "first"), ...rowsOf("Later visit", "later")];
  return table(
    ["", ...RELEASES.map((side) => SIDES[side].title), "Ratio"],
    rows.map(([title, workload, name]) => {
      const figures = RELEASES.map((side) => results.figure(workload, side, name));
      const parts = RELEASES.map((side) => `${workload} ${side}`);
      const ratio = figures.every(Boolean) && results.ratio(parts, name);
      const cells = figures.map((figure) => (figure ? shown(figure) : GAP));
      return [title, ...cells, ratio ? `${ratio.median.toFixed(2)}×` : GAP];
    }),
  );
}
