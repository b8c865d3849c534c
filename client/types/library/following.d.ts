import type { Refused } from "./refused.js";
/** @import { Refused } from "./refused.js" */
/**
 * Each room or party that is no longer followed. It has an error unless the caller left it.
 * @type {WeakMap<object, Refused | undefined>}
 */
export declare const ended: WeakMap<object, Refused | undefined>;
/**
 * The present view, then always the newest, up to the one whose phase is `over`.
 * @template {{phase: string}} View
 * @param {EventTarget & {view: View}} followed
 * @returns {AsyncGenerator<View, void>}
 */
export declare function newestViews<View extends {
    phase: string;
}>(followed: EventTarget & {
    view: View;
}): AsyncGenerator<View, void>;
