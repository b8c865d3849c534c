// Things that move. The page is already drawn as it will end, so each of these may be left out.

import { colourOf, newTile } from "../ui/art.js";
import { all, byId } from "../ui/dom.js";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether the player has asked for no animation. */
export function prefersReducedMotion() {
  return reduced.matches;
}

/**
 * Your push: the face flies from the hand, and the old cube sinks away to the other side.
 * @param {string} hole
 * @param {number} [old]
 */
export function pushAway(hole, old) {
  if (prefersReducedMotion()) return;
  const [socket] = all(`#board [data-hole=${hole}]`);
  const [picked] = all('#hand [aria-pressed="true"] .front');
  const [tile] = all(".tile", socket);
  const sinking = [{ scale: 1 }, { scale: 1, offset: 0.2 }, { scale: 0.3, opacity: 0 }];
  if (old !== undefined) fly(old, socket, sinking, { duration: 280 });
  if (tile.hidden) return;
  const from = picked ? stepTo(socket, picked) : "0 0";
  const flight = [
    { translate: from, zIndex: 5 },
    { translate: "0 0", scale: 1.35, offset: 0.55 },
    { scale: 1, zIndex: 5 },
  ];
  tile.animate(flight, { duration: 480, easing: "ease-out" });
}

/**
 * Their push: a cube slides in from behind, and the old one pops out and tumbles into the tray.
 * @param {string} hole
 * @param {number} [old]
 */
export function pushTowards(hole, old) {
  if (prefersReducedMotion()) return;
  const [socket] = all(`#board [data-hole=${hole}]`);
  const sliding = [{ scale: 0.4, filter: "brightness(0.3)" }, { scale: 1 }];
  all(".tile", socket)[0].animate(sliding, { duration: 450, delay: 250, fill: "backwards" });
  if (old === undefined) return;
  const falling = [
    { easing: "ease-out" },
    { scale: 1.5, rotate: "-8deg", translate: "0 -12%", offset: 0.35, easing: "ease-in" },
    { opacity: 1, offset: 0.9 },
    { scale: 1.3, rotate: "200deg", translate: stepTo(socket, byId("tray")), opacity: 0 },
  ];
  fly(old, socket, falling, { duration: 850 });
  const opening = [{ scale: 0.2, opacity: 0 }, {}];
  byId("hand").animate(opening, { duration: 220, delay: 720, fill: "backwards" });
}

/** The line's five cubes are whisked off to the card that steals them. @param {number} character */
export function whiskAway(character) {
  const [card] = all("#reveal .stealing");
  all("#reveal [data-kind=line]").forEach((hole, place) => {
    const path = [{}, { translate: stepTo(hole, card), scale: 0.5, rotate: "360deg" }];
    fly(character, hole, path, { duration: 550, delay: place * 110, easing: "ease-in" });
  });
}

/** A shake of the head. @param {Element} element */
export function shake(element) {
  if (!prefersReducedMotion())
    element.animate({ rotate: ["0deg", "-9deg", "8deg", "-5deg", "0deg"] }, 320);
}

export function throwConfetti() {
  if (prefersReducedMotion()) return;
  for (let n = 0; n < 45; n++) {
    const piece = document.createElement("span");
    piece.className = "confetti";
    piece.style.left = `${Math.random() * 100}%`;
    piece.style.background = colourOf(n % 15);
    const drift = Math.random() - 0.5;
    const fall = [{}, { translate: `${drift * 40}vw 110vh`, rotate: `${drift * 6}turn` }];
    release(piece, fall, { duration: 1800 + n * 25, delay: Math.random() * 700 });
  }
}

/**
 * A loose cube that starts over `from`.
 * @param {number} character
 * @param {HTMLElement} from
 * @param {Keyframe[]} path
 * @param {KeyframeAnimationOptions} timing
 */
function fly(character, from, path, timing) {
  const { left, top, width } = from.getBoundingClientRect();
  const rim = width * 0.065;
  const cube = newTile(character);
  const box = { left: left + rim, top: top + rim, width: width - 2 * rim };
  for (const [name, pixels] of Object.entries(box)) cube.style.setProperty(name, `${pixels}px`);
  release(cube, path, timing);
}

/** @param {HTMLElement} piece @param {Keyframe[]} path @param {KeyframeAnimationOptions} timing */
function release(piece, path, timing) {
  byId("air").append(piece);
  piece.animate(path, timing).onfinish = () => piece.remove();
}

/** The `translate` from one element's middle to another's. @param {Element} from @param {Element} to */
function stepTo(from, to) {
  const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
  return `${b.x - a.x + (b.width - a.width) / 2}px ${b.y - a.y + (b.height - a.height) / 2}px`;
}
