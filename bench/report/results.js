import { readFileSync } from "node:fs";
import { median, rounded } from "../driver/figures.js";
import { Mistake } from "../driver/launch.js";

/**
 * @typedef {object} Part The rounds of one workload against one side.
 * @property {string} machine
 * @property {string} run When the run began. Parts that share it took turns, round by round.
 * @property {number} length
 * @property {number} size
 * @property {Record<string, number>[]} rounds
 * @property {number} failed
 */

export class Results {
  /** @type {Record<string, Part>} By "workload side". */
  parts = {};

  /** @param {string[]} files A part in a later one replaces the same part in an earlier one. */
  static load(files) {
    const results = new Results();
    for (const file of files) {
      const text = readFileSync(file, "utf8");
      try {
        const { parts } = JSON.parse(text);
        if (!Object.values(parts).every(({ rounds }) => Array.isArray(rounds))) throw new Error();
        Object.assign(results.parts, parts);
      } catch {
        throw new Mistake(`${file} was not written by --save.`);
      }
    }
    return results;
  }

  begin(workload, side, conditions) {
    this.parts[`${workload} ${side}`] = { ...conditions, rounds: [], failed: 0 };
  }

  add(workload, side, figures) {
    const part = this.parts[`${workload} ${side}`];
    if (figures) part.rounds.push(figures);
    else part.failed++;
  }

  /** @returns {{median: number, least: number, most: number} | undefined} */
  figure(workload, side, name) {
    const rounds = this.parts[`${workload} ${side}`]?.rounds ?? [];
    const values = rounds.filter((round) => name in round).map((round) => round[name]);
    return values.length ? summary(values) : undefined;
  }

  /**
   * One part's figure over another's, taken in each round, so that the machine's drift cancels.
   * There is none if the rounds don't pair off: after a failure, or from different runs.
   * @param {string[]} parts Each as "workload side". @param {string} name
   */
  ratio(parts, name) {
    const [one, other] = parts.map((part) => this.parts[part]);
    if (one.run !== other.run || one.failed || other.failed) return undefined;
    // An interrupted run can leave either side a round ahead.
    const paired = one.rounds.slice(0, other.rounds.length);
    const ratios = paired.map((round, at) => round[name] / other.rounds[at][name]);
    return { ...summary(ratios), rounds: ratios.length };
  }

  /** Every figure of every part, for whoever is tuning. */
  toString() {
    const lines = Object.entries(this.parts).flatMap(([title, { rounds, failed }]) => [
      failed ? `${title} (${failed} failed)` : title,
      ...Object.keys(rounds[0] ?? {}).map(
        (name) => `  ${name.padEnd(24)}${shown(this.figure(...title.split(" "), name))}`,
      ),
    ]);
    return lines.join("\n");
  }
}

const summary = (values) => ({
  median: median(values),
  least: Math.min(...values),
  most: Math.max(...values),
});

/** The median, and the range if there is one. */
export function shown({ median, least, most }) {
  const [low, high] = [rounded(least), rounded(most)];
  return low === high ? rounded(median) : `${rounded(median)} (${low}–${high})`;
}
