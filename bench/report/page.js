import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Mistake } from "../driver/launch.js";
import { chart } from "./chart.js";
import { TABLES } from "./tables.js";

export const PAGE = join(import.meta.dirname, "../../docs/explanation/performance.md");
const PICTURE = "performance.svg";

/**
 * Replace what stands between each `<!-- NAME -->` and `<!-- /NAME -->`, and draw the chart.
 * @param {import("./results.js").Results} results @param {string} page
 * @param {string[]} [only] The names to replace, if not all.
 */
export function writePage(results, page, only) {
  const svg = !only && chart(results);
  const blocks = Object.entries(TABLES).map(([name, table]) => [name, table(results)]);
  blocks.push(["chart", svg ? `![The table below, as bars](${PICTURE})` : ""]);
  let text = readFileSync(page, "utf8");
  for (const [name, block] of blocks) {
    if (only && !only.includes(name)) continue;
    const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    const [start, end] = [text.indexOf(open), text.indexOf(close)];
    if (start < 0 || end < start) throw new Mistake(`${page} lacks ${open} … ${close}.`);
    text = `${text.slice(0, start)}${open}\n\n${block}\n\n${text.slice(end)}`;
  }
  writeFileSync(page, text);
  if (svg) writeFileSync(join(dirname(page), PICTURE), svg);
}
