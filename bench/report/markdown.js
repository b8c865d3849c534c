export const UNMEASURED = "Not measured yet.";
export const GAP = "–";

/** A row with no figure is left out. @param {string[]} head @param {string[][]} rows */
export function table(head, rows) {
  const measured = rows.filter((row) => row.slice(1).some((text) => text !== GAP));
  if (!measured.length) return UNMEASURED;
  const rule = head.map((_, at) => (at ? "--:" : "---"));
  return [head, rule, ...measured].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
