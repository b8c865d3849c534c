// Keeps the seals that this browser was given, so that a reload can't be used to swap one.

import { SealTracker } from "../../library/seals.js";
import { recall, remember } from "../storage.js";

/** @typedef {[room: string, ply: number, seal: string, number?: number | null]} Row */

const KEPT = 100;

/** Read afresh each time, since another tab may have written. @returns {Row[]} */
const stored = () => recall("seals") ?? [];

/** A tracker that goes on from what this browser has seen of a room. @param {string} code */
export function trackSeals(code) {
  const kept = stored()
    .filter(([room]) => room === code)
    .map(([, ply, seal, number]) => ({ seal, ply, number: number ?? undefined, inTime: true }));
  return new SealTracker(kept, ({ seal, ply, number }) => {
    remember("seals", withRow(stored(), [code, ply, seal, number]));
  });
}

/** Whether this browser has seen a deal in a room. @param {string} code */
export function wasDealt(code) {
  return stored().some(([room]) => room === code);
}

/** @param {Row[]} rows @param {Row} row It replaces an older row of the same seal. */
function withRow(rows, row) {
  const others = rows.filter(([room, , seal]) => room !== row[0] || seal !== row[2]);
  return [...others, row].slice(-KEPT);
}
