import type { Client } from "./client.js";
import type { Ask } from "./requests.js";
import type { LiveGame } from "./types.js";
/** @import { Client } from "./client.js" */
/** @import { Ask } from "./requests.js" */
/** @import { LiveGame } from "./types.js" */
/**
 * @param {Client} client
 * @param {Ask} ask
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<LiveGame, void>}
 */
export declare function takeChallenges(client: Client, ask: Ask, signal?: AbortSignal): AsyncGenerator<LiveGame, void>;
