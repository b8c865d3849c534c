// Today's CPU per push, as a share of release 0.1.0's.

import { RELEASE } from "../driver/sides.js";

const GOAL = 0.8;

/** @param {import("./results.js").Results} results @returns {string | undefined} One sentence. */
export function againstRelease(results) {
  const sides = ["cubematch", RELEASE];
  if (!sides.every((side) => results.figure("pushes", side, "cpu_us"))) return undefined;
  const ratio = results.ratio("pushes", sides, "cpu_us");
  if (!ratio) {
    return `CPU per push has no ratio to ${RELEASE}'s: that needs one run of both, with no failure.`;
  }
  const [median, least, most] = [ratio.median, ratio.least, ratio.most].map((x) => x.toFixed(2));
  const rounds = ratio.rounds > 1 ? `${least}–${most} over ${ratio.rounds} rounds` : "one round";
  const outcome = ratio.median <= GOAL ? "met" : "missed";
  return `CPU per push is ${median}× ${RELEASE}'s (${rounds}). The goal of at most ${GOAL}× is ${outcome}.`;
}
