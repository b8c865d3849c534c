/**
 * @template Details The type of `detail`, by the event's name.
 * @typedef {<Type extends keyof Details>(
 *   type: Type,
 *   listener: (event: Event & {detail: Details[Type]}) => unknown,
 *   options?: Parameters<EventTarget["addEventListener"]>[2],
 * ) => void} Listen
 */
export type Listen<Details> = <Type extends keyof Details>(type: Type, listener: (event: Event & {
    detail: Details[Type];
}) => unknown, options?: Parameters<EventTarget["addEventListener"]>[2]) => void;
export type Emitter<Details> = new () => Record<"addEventListener" | "removeEventListener", Listen<Details>> & EventTarget;
/**
 * @template Details
 * @typedef {new () => Record<"addEventListener" | "removeEventListener", Listen<Details>> &
 *   EventTarget} Emitter `EventTarget`, with types for its events.
 */
/** @param {EventTarget} target @param {string} type @param {unknown} [detail] */
export declare function emit(target: EventTarget, type: string, detail?: unknown): void;
/** @param {EventTarget} target @param {string[]} types @param {AbortSignal} [signal] */
export declare function firstOf(target: EventTarget, types: string[], signal?: AbortSignal): Promise<void>;
