export { Client } from "./library/client.js";
export { Refused } from "./library/refused.js";
export { legalMoves, sealHolds } from "./library/views.js";
export type Party = import("./library/party.js").Party;
export type Room = import("./library/room.js").Room;
export type LiveGame = import("./library/types.js").LiveGame;
export type PartyOptions = import("./library/types.js").PartyOptions;
export type PartyView = import("./library/types.js").PartyView;
export type Player = import("./library/types.js").Player;
export type Push = import("./library/types.js").Push;
export type Result = import("./library/types.js").Result;
export type RoomOptions = import("./library/types.js").RoomOptions;
export type Standing = import("./library/types.js").Standing;
export type View = import("./library/types.js").View;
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
