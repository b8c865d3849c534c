// Puts the drawings on the page: a character on its tile, or a picture from art/pictures.svg.

import { addressOf, fetchNeeded, theme } from "../site.js";
import { all } from "./dom.js";

/** @import { View } from "../../library/types.js" */

const SVG = "http://www.w3.org/2000/svg";
const BOTS = ["easy", "medium", "hard"];

/** Fetched at the start and held, so that a new cube has its picture even with no network. */
const portraits = theme?.map(({ picture }) => newPortrait(picture));

/** Fetch the sheet that has every drawing, and fill in those that index.html asks for. */
export async function fetchArt() {
  // Inline, since some browsers' security policy refuses a `use` of another file.
  document.body.insertAdjacentHTML("beforeend", await fetchNeeded("art/pictures.svg"));
  document.body.classList.toggle("themed", theme !== undefined);
  fillPictures(document);
}

/** @param {ParentNode} within */
export function fillPictures(within) {
  for (const holder of all("[data-picture]", within)) drawPicture(holder, holder.dataset.picture);
  for (const holder of all("[data-sign]", within)) drawPicture(holder, holder.dataset.sign, "sign");
  for (const holder of all("[data-tiles]", within)) {
    holder.prepend(...(holder.dataset.tiles ?? "").split(" ").map(Number).map(newTile));
  }
}

/** A theme's picture. @param {string} plain Its address on a node of any release. */
function newPortrait(plain) {
  const src = addressOf(plain);
  const portrait = Object.assign(new Image(), { alt: "", src });
  const fallBack = () => {
    for (const image of [portrait, ...all(`img[src="${src}"]`)]) image.setAttribute("src", plain);
  };
  portrait.addEventListener("error", fallBack, { once: true });
  // A tile's copy makes a request of its own if the first has not been cached.
  const onError = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.getAttribute("src") === src) fallBack();
  };
  addEventListener("error", onError, { capture: true });
  return portrait;
}

/**
 * @param {HTMLElement} holder
 * @param {string | number} [name] A number is a character that a player has picked as their picture.
 * @param {"picture" | "sign" | "character"} [kind] A sign is a line drawing in the colour of the text.
 */
export function drawPicture(holder, name, kind = "picture") {
  const [portrait] = all(":scope > .portrait", holder);
  if (typeof name === "number") {
    holder.querySelector(":scope > svg")?.remove();
    if (portrait) return drawTile(portrait, name);
    const tile = newTile(name);
    tile.classList.add("picture", "portrait");
    return holder.prepend(tile);
  }
  portrait?.remove();
  let use = holder.querySelector(":scope > svg > use");
  if (!use) {
    const svg = document.createElementNS(SVG, "svg");
    svg.setAttribute("class", kind);
    svg.setAttribute("aria-hidden", "true");
    use = svg.appendChild(document.createElementNS(SVG, "use"));
    holder.prepend(svg);
  }
  if (use.getAttribute("href") !== `#i-${name}`) use.setAttribute("href", `#i-${name}`);
}

/** @param {HTMLElement} tile @param {number} [character] */
export function drawTile(tile, character) {
  tile.classList.add("tile");
  tile.hidden = character === undefined;
  if (character === undefined || tile.dataset.shows === String(character)) return;
  tile.dataset.shows = String(character);
  tile.style.setProperty("--tile", colourOf(character));
  if (portraits) tile.replaceChildren(portraits[character].cloneNode());
  else drawPicture(tile, `character-${character}`, "character");
}

/** @param {number} character */
export function newTile(character) {
  const tile = document.createElement("span");
  drawTile(tile, character);
  return tile;
}

/** @param {number} character */
export function colourOf(character) {
  return `var(--character-${character})`;
}

/** A player's picture. @param {{bot?: string | boolean, picture?: number}} [player] @param {string} [plain] For a person with none. */
export function avatarOf({ bot, picture } = {}, plain = "friend") {
  if (!bot) return picture ?? plain;
  return BOTS.find((level) => level === bot) ?? "medium";
}

/** @param {View} view */
export function ownAvatar({ players, seat }) {
  return avatarOf(players[seat], "me");
}

/** @param {View} view */
export function opponentAvatar({ players, seat }) {
  return avatarOf(players[1 - seat]);
}
