/**
 * @template Details The type of `detail`, by the event's name.
 * @typedef {<Type extends keyof Details>(
 *   type: Type,
 *   listener: (event: Event & {detail: Details[Type]}) => unknown,
 *   options?: Parameters<EventTarget["addEventListener"]>[2],
 * ) => void} Listen
 */

/**
 * @template Details
 * @typedef {new () => Record<"addEventListener" | "removeEventListener", Listen<Details>> &
 *   EventTarget} Emitter `EventTarget`, with types for its events.
 */

/** @param {EventTarget} target @param {string} type @param {unknown} [detail] */
export function emit(target, type, detail) {
  target.dispatchEvent(new CustomEvent(type, { detail }));
}

/** @param {EventTarget} target @param {string[]} types @param {AbortSignal} [signal] */
export async function firstOf(target, types, signal) {
  if (signal?.aborted) return;
  const done = new AbortController();
  await new Promise((resolve) => {
    for (const type of types) target.addEventListener(type, resolve, done);
    signal?.addEventListener("abort", resolve, done);
  });
  done.abort();
}
