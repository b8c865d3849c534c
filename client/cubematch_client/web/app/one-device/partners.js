// The device's other players: making one, and connecting as one beside the page's own client.

import { Refused } from "../../cubematch.js";
import { noteRefused, roster, savePlayer, saveProfile } from "../players/roster.js";
import { isUnsupported } from "../session.js";
import { tryClient } from "../sockets.js";
import { visit } from "../visit.js";

/** @import { Client } from "../../library/client.js" */

/** In the order in which they are handed out, so that the first few look least alike. */
const PICTURES = [6, 11, 7, 14, 13, 8, 5, 10, 9, 12, 0, 1, 2, 3, 4];

/** The pictures that nobody on this device has, or all of them if there are none. */
export function freePictures() {
  const taken = roster().map(({ picture }) => picture);
  const free = PICTURES.filter((picture) => !taken.includes(picture));
  return free.length ? free : PICTURES;
}

/** A new player's client, which the caller closes or switches to. @param {number} [picture] @param {string} [name] */
export async function addPlayer(picture = freePictures()[0], name = undefined) {
  const added = await tryClient({ name }, visit.signal);
  if (!added.player) throw added.error;
  return introduce(added, picture);
}

/** Set and save a player's looks. If that fails, their client is closed. @param {Client} player @param {number} [picture] @param {string} [name] */
export async function introduce(player, picture, name) {
  try {
    if (name) await player.rename(name);
    if (picture !== undefined) await player.setPicture(picture);
  } catch (error) {
    if (!isUnsupported(error)) {
      player.close();
      throw error;
    }
  }
  if (player.player) saveProfile(player.token, player.player);
  savePlayer(player.token, { blank: false, introduced: true });
  return player;
}

/** @param {string} token Of a player in the roster. */
export async function connectSaved(token) {
  const partner = await tryClient({ token });
  if (partner.error) throw partnerLost(partner) ?? partner.error;
  return partner;
}

/** If the server has refused a partner's token, note that and give the problem to show. @param {Client} partner */
export function partnerLost({ token, error }) {
  if (error?.code !== "bad_token") return undefined;
  noteRefused(token, error);
  return new Refused({ code: "no_partner", message: error.message });
}
