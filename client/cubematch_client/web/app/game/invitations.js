// A room's link or code shows what it leads to. Only a tap takes a seat.

import { readCode } from "../codes.js";
import { client, isUnsupported } from "../session.js";
import { state, update } from "../state.js";
import { sleepUntilVisible } from "../time.js";
import { goTo, startVisit, visit } from "../visit.js";
import { enter, resume } from "./rooms.js";
import { wasDealt } from "./seals.js";

/** @import { Refused } from "../../library/refused.js" */
/** @import { Invitation } from "../../library/types.js" */

/** The host may rename themselves or cancel, and someone else may sit down. */
const LOOK_AGAIN_MS = 5000;

/** @param {string} code @param {AbortSignal} signal */
export async function showInvitation(code, signal) {
  if (client.unfinished.includes(code)) return resume(code);
  while (!signal.aborted) {
    const invitation = await peek(code);
    if (signal.aborted) return;
    if (invitation.state === "yours") return resume(code);
    if (invitation.state !== "open") return startVisit({ problem: `room_${invitation.state}` });
    update({ invitation, entering: false });
    await sleepUntilVisible(LOOK_AGAIN_MS, signal);
  }
}

/** Take the seat. @param {string} code @param {"pushState" | "replaceState"} [record] */
export function sitDown(code, record) {
  startVisit({ entering: true });
  const joined = client.join(code).catch(async (/** @type {Refused} */ error) => {
    if (!["room_full", "no_such_room"].includes(error.code)) throw error;
    const { state: found } = await peek(code);
    throw found === "open" ? error : Object.assign(error, { code: `room_${found}` });
  });
  return enter(joined, record);
}

/** Follow what was typed, or stay where it can be corrected. @param {string} typed */
export async function tryCode(typed) {
  const { signal } = visit;
  const { kind, key } = readCode(typed);
  update({ wrongCode: undefined });
  if (kind === "wrong" || kind === "page") return update({ wrongCode: "wrong_code" });
  try {
    if (kind === "room" && !state.lost) await peek(key);
    if (kind === "party" && !state.lost) await client.followParty(key);
    if (!signal.aborted) goTo(kind === "room" ? key : `${kind}=${key}`);
  } catch (error) {
    const { code } = /** @type {Refused} */ (error);
    if (!signal.aborted) update({ wrongCode: /^no_such_/.test(code) ? "wrong_code" : code });
  }
}

/** @param {string} code @returns {Promise<Invitation>} */
async function peek(code) {
  try {
    return await client.peek(code);
  } catch (error) {
    if (!isUnsupported(error)) throw error;
    // A room that was dealt has no free seat to take by mistake.
    const yours = client.unfinished.includes(code) || wasDealt(code);
    return { room: code, state: yours ? "yours" : "open" };
  }
}
