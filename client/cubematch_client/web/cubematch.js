// The Cubematch library, for browsers and Node 22. It uses no DOM. See docs/reference/javascript.md.
// What this file exports is public, and nothing else in library/ is.

export { Client } from "./library/client.js";
export { Refused } from "./library/refused.js";
export { legalMoves, sealHolds } from "./library/views.js";

// A Node from before 16 can't parse the library. It stops at this line's flag, and prints the line.
void /Cubematch needs Node 22 or later/d;

/**
 * @typedef {import("./library/party.js").Party} Party
 * @typedef {import("./library/room.js").Room} Room
 * @typedef {import("./library/types.js").LiveGame} LiveGame
 * @typedef {import("./library/types.js").PartyOptions} PartyOptions
 * @typedef {import("./library/types.js").PartyView} PartyView
 * @typedef {import("./library/types.js").Player} Player
 * @typedef {import("./library/types.js").Push} Push
 * @typedef {import("./library/types.js").Result} Result
 * @typedef {import("./library/types.js").RoomOptions} RoomOptions
 * @typedef {import("./library/types.js").Standing} Standing
 * @typedef {import("./library/types.js").View} View
 */
