// The standings as a CSV file, in which a spreadsheet takes every name as text.

import { playerName, say } from "../words.js";

/** @import { Standing } from "../../library/types.js" */

/**
 * The name is first. Its quotes then hold even in a spreadsheet that expects the other separator,
 * which would otherwise start a new cell, and so perhaps a formula, in the middle of a name.
 */
const COLUMNS = /** @type {const} */ ([
  "place",
  "points",
  "played",
  "lines",
  "opponent_points",
  "byes",
]);
/** Without it, Excel reads the file in the system's old code page. */
const BYTE_ORDER_MARK = "\ufeff";
const ISOLATES = /[\u2068\u2069]/g;
const BOOLEANS = /^(true|false|prawda|fałsz)$/i;

/** @param {Standing[]} standings */
export function standingsCsv(standings) {
  // Where a comma is the decimal point, spreadsheets expect a semicolon.
  const separator = (0.5).toLocaleString(navigator.language).includes(",") ? ";" : ",";
  const titles = ["name", ...COLUMNS].map((column) => quoted(say(`results.columns.${column}`)));
  const rows = standings.map((standing) => [
    quoted(asText(playerName(standing).replace(ISOLATES, ""))),
    ...COLUMNS.map((column) => standing[column] ?? 0),
  ]);
  return BYTE_ORDER_MARK + [titles, ...rows].map((row) => `${row.join(separator)}\r\n`).join("");
}

/** @param {string} text */
function quoted(text) {
  return `"${text.replaceAll('"', '""')}"`;
}

/** An apostrophe goes before whatever could be read as a formula, a number, a boolean or a date. @param {string} name */
function asText(name) {
  const plain = /^\p{L}/u.test(name) && !BOOLEANS.test(name) && !isLikeDate(name);
  return plain ? name : `'${name}`;
}

/** Such as "Jan 2". @param {string} name */
function isLikeDate(name) {
  const [, word] = name.toLowerCase().match(/^(\p{L}{3,})[\s\p{P}]*\d[\d\s\p{P}]*$/u) ?? [];
  const months = ["en", navigator.language].flatMap((locale) =>
    Array.from({ length: 12 }, (_, month) =>
      new Date(2000, month).toLocaleString(locale, { month: "long" }).toLowerCase(),
    ),
  );
  return months.some((month) => word && month.startsWith(word));
}
