// Choosing a picture and a name: on the player's own page, and before a first game with a friend.

import { state } from "../state.js";
import { drawPicture } from "../ui/art.js";
import { children, inputById, onTap, setAria } from "../ui/dom.js";
import { play } from "../ui/sounds.js";
import { characterName, playerName } from "../words.js";
import { pickPicture, rename } from "./identity.js";

/** @import { State } from "../state.js" */

export const CHARACTERS = 15;

export function bindPickers() {
  onTap("[data-character]", ({ character }) => {
    play("pick");
    pickPicture(Number(character));
  });
}

/** @param {HTMLElement} holder @param {State} state @param {string} [key] The `data-` attribute that says what a tap does. */
export function drawPicker(holder, { player, picking = player?.picture }, key = "character") {
  children(holder, "button", CHARACTERS).forEach((button, character) => {
    button.setAttribute("type", "button");
    button.dataset[key] = String(character);
    drawPicture(button, character);
    setAria(button, { label: characterName(character), pressed: character === picking });
  });
}

/** A field that holds the chosen name, and shows a generated one only as a hint. @param {string} id @param {State} state */
export function drawNameField(id, { player }) {
  const field = inputById(id);
  // Its default, so that what the player has typed stays.
  field.defaultValue = chosenName(player);
  field.placeholder = player?.public_name || !player ? "" : playerName(player);
}

/** @param {string} id Of the field. @returns {Promise<boolean>} Whether the player has that name now. */
export async function saveName(id) {
  const field = inputById(id);
  const name = field.value.trim();
  const saved = name === chosenName(state.player) || (await rename(name));
  if (saved) field.form?.reset();
  return saved;
}

/** @param {State["player"]} player */
function chosenName(player) {
  return player?.public_name ? player.name : "";
}
