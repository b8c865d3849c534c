// What a room and a party have in common: a `view` that changes until the client stops following.
// These are functions, and not a base class, so that they stay out of the public surface.

import { firstOf } from "./events.js";

/** @import { Refused } from "./refused.js" */

/**
 * Each room or party that is no longer followed. It has an error unless the caller left it.
 * @type {WeakMap<object, Refused | undefined>}
 */
export const ended = new WeakMap();

/**
 * The present view, then always the newest, up to the one whose phase is `over`.
 * @template {{phase: string}} View
 * @param {EventTarget & {view: View}} followed
 * @returns {AsyncGenerator<View, void>}
 */
export async function* newestViews(followed) {
  while (!ended.has(followed)) {
    const { view } = followed;
    yield view;
    if (view.phase === "over") return;
    if (view === followed.view && !ended.has(followed)) await firstOf(followed, ["change", "gone"]);
  }
  if (ended.get(followed)) throw ended.get(followed);
}
