import type { Client } from "./client.js";
import type { Ask } from "./requests.js";
import type { Room } from "./room.js";
import type { QueueOptions } from "./types.js";
/** @import { Client } from "./client.js" */
/** @import { Ask } from "./requests.js" */
/** @import { Room } from "./room.js" */
/** @import { QueueOptions } from "./types.js" */
/**
 * @param {Client} client
 * @param {Ask} ask
 * @param {EventTarget} news Says when the device wakes, and when the ticket is gone.
 * @param {{options: QueueOptions, signal?: AbortSignal, onDelay?: (seconds: number) => void}} search
 * @returns {Promise<Room>}
 */
export declare function waitForPairing(client: Client, ask: Ask, news: EventTarget, { options, signal, onDelay }: {
    options: QueueOptions;
    signal?: AbortSignal;
    onDelay?: (seconds: number) => void;
}): Promise<Room>;
