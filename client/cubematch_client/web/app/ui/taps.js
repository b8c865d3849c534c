// No control takes a tap that was aimed at another. When a control goes, moves or is tapped, a finger
// may still be on its way there, so whatever comes into that place takes no tap for a moment.

import { all } from "./dom.js";

const SETTLE_MS = 600;
const CONTROLS = "button, input, a";
/** How far a second tap strays from a first that hit no control. */
const FINGER_PX = 24;

/**
 * @typedef {object} Spot A place that a tap may be aimed at.
 * @property {DOMRect} box
 * @property {Element} [meant] The control that is wanted there.
 * @property {number} [timer]
 */

/** @type {Set<Spot>} */
const aims = new Set();
/** The controls that wait, and the aims that each is in the way of. @type {Map<HTMLElement, Spot[]>} */
const settling = new Map();
/** @type {{event: Event, aim?: Spot} | undefined} */
let lastTap;

export function watchTaps() {
  addEventListener("click", noteTap, { capture: true });
  addEventListener("mousedown", (event) => {
    // The second half of a button's double click would select the words of the next screen.
    if (event.detail > 1 && lastTap?.aim?.meant?.matches("button")) event.preventDefault();
  });
}

/** Change the page, and hold back the controls that this puts under a finger. @param {() => void} draw */
export function guardingTaps(draw) {
  const before = measure();
  draw();
  const after = measure();
  // A player who has just tapped or typed was aiming at nothing else.
  if (!lastTap?.event.eventPhase) {
    for (const [control, spot] of before) if (!isSame(spot, after.get(control))) expect(spot);
  }
  for (const [control, spot] of after) {
    if (isSame(spot, before.get(control))) continue;
    const crossed = [...aims].filter((aim) => aim.meant !== spot.meant && overlap(aim, spot));
    if (crossed.length) hold(control, crossed);
  }
  const [dialog] = all("dialog[open]");
  // A tap beside a dialog closes it.
  if (dialog && aims.size && ![...before.keys()].some((control) => dialog.contains(control))) {
    hold(dialog, [...aims]);
  }
}

/** @param {MouseEvent} event */
function noteTap(event) {
  const { target, detail: clicks, clientX: x, clientY: y } = event;
  const control = target instanceof Element ? target.closest(CONTROLS) : null;
  const finger = { box: new DOMRect(x - FINGER_PX, y - FINGER_PX, 2 * FINGER_PX, 2 * FINGER_PX) };
  const earlier = lastTap?.aim;
  // A burst of taps lasts for as long as it goes on.
  const repeated = !control && earlier && aims.has(earlier) && overlap(earlier, finger);
  const aim = repeated ? earlier : control ? spotOf(control) : finger;
  lastTap = { event, aim: clicks ? expect(aim) : undefined };
}

/** @param {Spot} aim */
function expect(aim) {
  aims.add(aim);
  clearTimeout(aim.timer);
  aim.timer = setTimeout(() => {
    aims.delete(aim);
    for (const [control, crossed] of settling) {
      if (crossed.some((each) => aims.has(each))) continue;
      settling.delete(control);
      delete control.dataset.settling;
    }
  }, SETTLE_MS);
  return aim;
}

/** @param {HTMLElement} control @param {Spot[]} crossed */
function hold(control, crossed) {
  settling.set(control, [...(settling.get(control) ?? []), ...crossed]);
  control.dataset.settling = "";
}

/** Every control that can be tapped now. */
function measure() {
  const controls = all(CONTROLS, all("dialog[open]")[0] ?? document);
  const shown = controls.filter((control) => control.offsetWidth);
  return new Map(shown.map((control) => [control, spotOf(control)]));
}

/** The tray holds only the next step of a turn, so it counts as one control. @param {Element} control */
function spotOf(control) {
  return { box: control.getBoundingClientRect(), meant: control.closest("#tray") ?? control };
}

/** @param {Spot} spot @param {Spot} [other] */
function isSame({ box }, other) {
  return other && Math.hypot(box.x - other.box.x, box.y - other.box.y) < FINGER_PX / 2;
}

/** @param {Spot} one @param {Spot} other */
function overlap({ box: a }, { box: b }) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
