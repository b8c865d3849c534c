// Shrinks the words in a box of fixed height until they fit, whatever the language and the names.

import { all } from "./dom.js";

const SCALES = [1, 0.92, 0.85, 0.78, 0.72];

/** @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/** @param {HTMLElement} screen */
export function fitWords(screen) {
  for (const box of all("[data-fit]", screen)) {
    const conditions = `${box.offsetWidth} ${innerHeight} ${box.textContent}`;
    if (fitted.get(box) === conditions) continue;
    fitted.set(box, conditions);
    for (const scale of SCALES) {
      box.style.setProperty("--fit", String(scale));
      if (![box, ...all("h2, p", box)].some(overflows)) break;
    }
  }
}

/** Tall letters may stand a little proud of their line. @param {Element} element */
function overflows({ scrollHeight, clientHeight, scrollWidth, clientWidth }) {
  return scrollHeight > clientHeight + 3 || scrollWidth > clientWidth;
}
