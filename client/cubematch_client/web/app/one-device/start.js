// Starting a game for two on this device, and coming back to one.

import { enter } from "../game/rooms.js";
import { othersThan, partnerIn, savedPartnerIn, sharedGames } from "../players/roster.js";
import { client } from "../session.js";
import { state } from "../state.js";
import { remember } from "../storage.js";
import { goTo, startVisit } from "../visit.js";
import { addPlayer, connectSaved } from "./partners.js";
import { SharedRoom } from "./shared-room.js";

/** @import { Client } from "../../library/client.js" */
/** @import { Room } from "../../library/room.js" */

const GAMES_KEPT = 100;

/** Every visit to a room gets the same one, as with the library's. @type {Map<string, Promise<Room>>} */
const joined = new Map();

/**
 * Start a game with this partner. With none, it is the device's one other player, or a new one.
 * @param {() => Promise<Client>} [connectPartner]
 */
export function startShared(connectPartner) {
  const others = othersThan(client.token).filter(({ unknown }) => !unknown);
  if (!connectPartner && others.length > 1) return goTo("/partner");
  const record = state.page === "partner" ? "replaceState" : "pushState";
  const usual = () => (others.length ? connectSaved(others[0].token) : addPlayer());
  startVisit({ entering: true });
  return enter(deal(client, (connectPartner ?? usual)()), record);
}

/** Once the partner has been deleted or signed out here, it is an ordinary game. @param {string} code */
export function joinShared(code) {
  const host = client;
  const { token } = savedPartnerIn(code, host.token) ?? {};
  if (!token) return host.join(code);
  const connect = () =>
    connectSaved(token).then(
      (partner) => seatBoth(code, host, partner),
      () => host.join(code),
    );
  return joinOnce(code, connect);
}

/** @param {string} code @param {() => Promise<Room>} join */
function joinOnce(code, join) {
  const known = joined.get(code);
  if (known) return known;
  const room = join();
  const forget = () => joined.get(code) === room && joined.delete(code);
  joined.set(code, room);
  room.then((entered) => entered.addEventListener("gone", forget), forget);
  return room;
}

/** @param {Client} host @param {Promise<Client>} connecting */
async function deal(host, connecting) {
  const { games = [], choices } = state;
  const partner = await connecting;
  try {
    const untouched = games.filter(({ room, ply }) => ply === 0 && partnerIn(room, host.token));
    // A refusal means that the game has gone already.
    for (const { room } of untouched) await callOff(host, room).catch(() => {});
    const { code } = await host.create({ mode: choices.mode, starter: choices.starter });
    noteShared(code, host, partner);
    return joinOnce(code, () => seatBoth(code, host, partner));
  } catch (error) {
    partner.close();
    throw error;
  }
}

/** @param {Client} host @param {string} code */
async function callOff(host, code) {
  const room = await host.join(code);
  if (room.view.ply === 0) await room.resign();
  await room.leave();
}

/** @param {string} code @param {Client[]} clients */
function noteShared(code, ...clients) {
  const others = sharedGames().filter(([room]) => room !== code);
  const game = [code, ...clients.map(({ player }) => player?.id)];
  remember("shared", [...others, game].slice(-GAMES_KEPT));
}

/** @param {string} code @param {Client} host @param {Client} partner */
async function seatBoth(code, host, partner) {
  try {
    const theirs = await partner.join(code);
    const rooms = [await host.join(code), theirs].sort((a, b) => a.view.seat - b.view.seat);
    const shared = new SharedRoom(rooms, partner, (next) => noteShared(next, host, partner));
    // It has all that the page asks of a room with nobody to watch it, claim it or react in it.
    return /** @type {Room} */ (/** @type {unknown} */ (shared));
  } catch (error) {
    partner.close();
    throw error;
  }
}
