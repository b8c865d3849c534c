// Making another player for this device.

import { isUnsupported } from "../session.js";
import { tryClient } from "../sockets.js";
import { visit } from "../visit.js";
import { roster, savePlayer, saveProfile } from "./roster.js";

/** In the order in which they are handed out, so that the first few look least alike. */
const PICTURES = [6, 11, 7, 14, 13, 8, 5, 10, 9, 12, 0, 1, 2, 3, 4];

/** The pictures that nobody on this device has, or all of them if there are none. */
export function freePictures() {
  const taken = roster().map(({ picture }) => picture);
  const free = PICTURES.filter((picture) => !taken.includes(picture));
  return free.length ? free : PICTURES;
}

/** A new player's client, which the caller closes or becomes. @param {number} [picture] @param {string} [name] */
export async function addPlayer(picture = freePictures()[0], name = undefined) {
  const added = await tryClient({ name }, visit.signal);
  if (!added.player) throw added.error;
  try {
    await added.setPicture(picture);
  } catch (error) {
    if (!isUnsupported(error)) {
      added.close();
      throw error;
    }
  }
  saveProfile(added.token, added.player);
  savePlayer(added.token, { blank: false, introduced: true });
  return added;
}
