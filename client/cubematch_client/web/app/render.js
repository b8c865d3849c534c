// The one render: it makes the page show the state, whatever it showed before.

import { all, byId, setAria, setText } from "./dom.js";
import { drawFrame } from "./frame.js";
import { arrived, fetchScreens } from "./later.js";
import { game } from "./screens/game.js";
import { home, join } from "./screens/home.js";
import { invite } from "./screens/invite.js";
import { arrive, entering, problem } from "./screens/notes.js";
import { reveal } from "./screens/reveal.js";
import { say } from "./words.js";

/** @import { Load } from "./later.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Screen
 * @property {string} id Of its `<section>`.
 * @property {(state: State) => unknown} [shows] Without it, when `state.page` is its id.
 * @property {(state: State, before: State, arriving: boolean) => void} [draw]
 * @property {() => void} [bind] Says, once, what its controls do.
 * @property {Load} [load] Fetches the rest of a screen that the first page lacks.
 */

const loadLobby = () => import("./screens/lobby.js");
const loadRecords = () => import("./screens/records.js");
const loadReplay = () => import("./screens/replay.js");

/** The first that `shows` is on show. @type {Screen[]} */
const SCREENS = [
  entering,
  problem,
  reveal,
  invite,
  game,
  { id: "replay", shows: ({ replay }) => replay, load: loadReplay },
  join,
  { id: "lobby", load: loadLobby },
  { id: "quick", load: loadLobby },
  { id: "leaders", load: loadRecords },
  { id: "games", load: loadRecords },
  { id: "me", load: loadRecords },
  arrive,
  home,
];

/** The screen that the state last called for, which may still be on its way. */
let wanted = home;

export function bindScreens() {
  for (const screen of SCREENS) screen.bind?.();
}

/** @param {State} state @param {State} before */
export function render(state, before) {
  wanted = SCREENS.find(({ id, shows }) => (shows ? shows(state) : id === state.page)) ?? home;
  const screen = readyOrWaiting(wanted);
  const section = byId(screen.id);
  const arriving = Boolean(section.hidden);
  for (const other of all("main > section")) other.hidden = other !== section;
  for (const element of all("[data-say]")) setText(element, say(element.dataset.say ?? ""));
  for (const element of all("[data-label]")) {
    setAria(element, { label: say(element.dataset.label ?? "") });
  }
  screen.draw?.(state, before, arriving);
  drawFrame(state, screen.id);
  // A control that has gone takes the focus with it, and the keys would then do nothing.
  const focused = document.activeElement;
  const dropped = focused === document.body || focused?.closest("[hidden]");
  if (arriving) scrollTo(0, 0);
  if (arriving || dropped) {
    (all("[autofocus]", section)[0] ?? section).focus({ preventScroll: true });
  }
}

/** @param {Screen} screen */
function readyOrWaiting(screen) {
  const { id, load } = screen;
  if (!load) return screen;
  if (!arrived.has(id)) fetchScreens(load, () => wanted.load === load);
  return arrived.get(id) ?? entering;
}
