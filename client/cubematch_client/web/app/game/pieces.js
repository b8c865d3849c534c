// Draws the game's pieces: a side of the board, the cube in hand, and the cards.

import { colourOf, drawPicture, drawTile } from "../ui/art.js";
import { children, part, setAria } from "../ui/dom.js";
import { characterName, say } from "../words.js";
import { HOLES } from "./lines.js";

/** @import { Pair, Side } from "../../library/types.js" */

/** @typedef {{hole?: string, face?: number, line?: string[], mark: "star" | "finger"}} Hint */

/**
 * @param {HTMLElement} board
 * @param {Side} side
 * @param {{line?: string[], closed?: string, open?: string[], hint?: Hint}} marks
 *   With `open`, the holes that take a push now, the holes are buttons.
 */
export function drawSide(board, side, { line = [], closed, open, hint }) {
  children(board, open ? "button" : "div", HOLES.length).forEach((element, index) => {
    const hole = HOLES[index];
    const kinds = { empty: !(hole in side), line: line.includes(hole), closed: hole === closed };
    const [kind] = Object.entries(kinds).find(([, applies]) => applies) ?? ["cube"];
    const hinted = hint?.hole === hole ? hint.mark : undefined;
    element.className = hint?.line?.includes(hole) ? "hole best" : "hole";
    Object.assign(element.dataset, { hole, kind });
    element.style.setProperty("--place", String(line.indexOf(hole)));
    drawTile(part(element, "tile"), side[hole]);
    drawMark(element, kind === "closed" ? "lock" : hinted);
    const label = say(`hole.${kind}`, { hole, character: characterName(side[hole]) });
    setAria(element, { label: hinted === "star" ? say("game.best", { label }) : label });
    // Not `disabled`: a keyboard and a screen reader must still be able to visit every hole.
    if (open) setAria(element, { disabled: !open.includes(hole) });
    else element.setAttribute("role", "img");
  });
}

/**
 * @param {HTMLElement} hand
 * @param {Pair[]} pairs
 * @param {{picked?: number, hint?: Hint}} [choice] With it, the faces are buttons.
 */
export function drawHand(hand, pairs, choice) {
  const { picked, hint } = choice ?? {};
  const faces = pairs.flat();
  children(hand, choice ? "button" : "div", faces.length).forEach((button, index) => {
    const [face, back] = [faces[index], faces[index ^ 1]];
    const hinted = hint?.face === face ? hint.mark : undefined;
    const label = say("game.face", { character: characterName(face), back: characterName(back) });
    button.className = "face";
    button.dataset.face = String(face);
    drawTile(part(button, "back"), back);
    drawTile(part(button, "front"), face);
    drawMark(button, hinted);
    setAria(button, { label: hinted === "star" ? say("game.best", { label }) : label });
    if (choice) setAria(button, { pressed: face === picked });
    else button.setAttribute("role", "img");
  });
}

/**
 * @param {HTMLElement} holder
 * @param {{character: number, turned: boolean, raised: boolean, stealing: boolean}[]} cards
 */
export function drawCards(holder, cards) {
  children(holder, "div", cards.length).forEach((card, index) => {
    const { character, turned, raised, stealing } = cards[index];
    card.classList.add("card");
    card.classList.toggle("turned", turned);
    card.classList.toggle("raised", raised);
    card.classList.toggle("stealing", stealing);
    card.style.setProperty("--tile", colourOf(character));
    card.setAttribute("role", "img");
    setAria(card, { label: turned ? characterName(character) : say("reveal.face_down") });
    drawPicture(part(card, "back"), "paw");
    drawTile(part(part(card, "front"), "tile"), character);
  });
}

/** Cards that lie face up. @param {HTMLElement} holder @param {number[]} characters */
export function drawOpenCards(holder, characters) {
  const lying = { turned: true, raised: false, stealing: false };
  drawCards(
    holder,
    characters.map((character) => ({ character, ...lying })),
  );
}

/** @param {HTMLElement} piece @param {string} [name] */
function drawMark(piece, name) {
  const mark = part(piece, "mark");
  mark.hidden = !name;
  mark.dataset.mark = name ?? "";
  if (name) drawPicture(mark, name);
}
