// The one render: it makes the page show the state, whatever it showed before.

import { extras, fetchExtras, fetchScreens, loadedScreens } from "./later.js";
import { roster } from "./players/roster.js";
import { game } from "./screens/game.js";
import { home, join } from "./screens/home.js";
import { invitation } from "./screens/invitation.js";
import { invite } from "./screens/invite.js";
import { arrive, entering, lost, problem } from "./screens/notes.js";
import { reveal } from "./screens/reveal.js";
import { client } from "./session.js";
import { dialogFor } from "./ui/dialogs.js";
import { all, byId, setAria, setText } from "./ui/dom.js";
import { fitWords } from "./ui/fit.js";
import { drawFrame } from "./ui/frame.js";
import { guardingTaps } from "./ui/taps.js";
import { showProblem, visit } from "./visit.js";
import { say } from "./words.js";

/** @import { Load } from "./later.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Screen
 * @property {string} id Of its `<section>`.
 * @property {(state: State) => unknown} [shows] Without it, when `state.page` is its id.
 * @property {(state: State, before: State, arriving: boolean) => void} [draw]
 * @property {() => void} [clear] Takes out of the markup what must not stay once it is hidden.
 * @property {() => void} [bind] Says, once, what its controls do.
 * @property {(signal: AbortSignal) => Promise<unknown>} [open] Asks the server for what it shows,
 *   once in each visit. The signal is aborted when the player goes elsewhere.
 * @property {(state: State) => unknown} [ready] Until it is, the page says "One moment…".
 * @property {Load} [load] Fetches the rest of a screen that the first page lacks.
 */

const loadLobby = () => import("./screens/lobby.js");
const loadRecords = () => import("./screens/records.js");
const loadMe = () => import("./screens/me.js");
const loadReplay = () => import("./screens/replay.js");
const loadPlayers = () => import("./screens/players.js");
const loadCover = () => import("./screens/cover.js");
const loadFriends = () => import("./screens/friends.js");
const loadParty = () => import("./party/party.js");
const loadTableExtras = () => import("./extras/table.js");
const loadNotifications = () => import("./extras/notifications.js");
const loadAnnouncement = () => import("./extras/announcement.js");

/** The first that `shows` is on show. @type {Screen[]} */
const SCREENS = [
  lost,
  entering,
  problem,
  reveal,
  { id: "cover", shows: ({ view }) => view?.covered, load: loadCover },
  { id: "challenge", shows: ({ view }) => view?.challenged, load: loadFriends },
  invite,
  game,
  invitation,
  { id: "replay", shows: ({ replayKey }) => replayKey !== undefined, load: loadReplay },
  join,
  { id: "lobby", load: loadLobby },
  { id: "quick", load: loadLobby },
  { id: "leaders", load: loadRecords },
  { id: "games", load: loadRecords },
  { id: "me", load: loadMe },
  { id: "card", load: loadMe },
  { id: "devices", load: loadMe },
  { id: "privacy", load: loadMe },
  { id: "players", load: loadPlayers },
  { id: "partner", load: loadPlayers },
  { id: "friends", load: loadFriends },
  { id: "parties", load: loadParty },
  { id: "party", load: loadParty },
  { id: "screen", load: loadParty },
  { id: "results", load: loadParty },
  arrive,
  home,
];

/**
 * What adds to the screens, which work without it. Each is fetched once it is `wanted`.
 * @type {{wanted: (state: State) => unknown, load: Load}[]}
 */
const EXTRAS = [
  { wanted: ({ view }) => view?.board && !view.watching, load: loadTableExtras },
  {
    wanted: ({ view, page }) =>
      client.pushKey && (view || page === "me" || roster().some(({ notified }) => notified)),
    load: loadNotifications,
  },
  { wanted: () => client.notice || client.serverClosed, load: loadAnnouncement },
];

/** The screen that the state last called for, which may still be on its way. */
let wanted = home;
/** The screen on show. */
let drawn = home;
/** The last visit for which each screen was opened. @type {Map<Screen, AbortController>} */
const opened = new Map();

export function bindScreens() {
  for (const screen of SCREENS) screen.bind?.();
}

/** @param {State} state @param {State} before */
export function render(state, before) {
  guardingTaps(() => drawPage(state, before));
}

/** @param {State} state @param {State} before */
function drawPage(state, before) {
  wanted = SCREENS.find(({ id, shows }) => (shows ? shows(state) : id === state.page)) ?? home;
  const screen = readyOrWaiting(wanted, state);
  const section = byId(screen.id);
  const arriving = Boolean(section.hidden);
  if (screen !== drawn) drawn.clear?.();
  drawn = screen;
  for (const other of all("main > section")) other.hidden = other !== section;
  for (const element of all("[data-say]")) setText(element, say(element.dataset.say ?? ""));
  for (const element of all("[data-label]")) {
    setAria(element, { label: say(element.dataset.label ?? "") });
  }
  if (arriving) scrollTo(0, 0);
  // Nothing behind an open dialog can take the focus, and a dialog opens on its first control.
  const dialogs = [...document.querySelectorAll("dialog")];
  const asking = dialogFor(state, screen.id);
  for (const dialog of dialogs) if (dialog.id !== asking) dialog.close();
  drawFrame(state, screen.id);
  screen.draw?.(state, before, arriving);
  for (const { wanted, load } of EXTRAS) if (wanted(state)) fetchExtras(load);
  for (const { draw } of extras) draw(state, screen.id);
  dialogs.find((dialog) => dialog.id === asking && !dialog.open)?.showModal();
  fitWords(section);
  // A control that has gone takes the focus with it, and the keys would then do nothing.
  const focused = document.activeElement;
  const dropped = focused === document.body || focused?.closest("[hidden], dialog:not([open])");
  if (dropped || (arriving && !section.contains(focused))) {
    (all("[autofocus]", section)[0] ?? section).focus({ preventScroll: true });
  }
}

/** @param {Screen} listed @param {State} state */
function readyOrWaiting(listed, state) {
  const { id, load } = listed;
  const screen = load ? loadedScreens.get(id) : listed;
  if (screen && opened.get(screen) !== visit) open(screen);
  if (load && !screen) fetchScreens(load, () => wanted.load === load);
  return screen && (!screen.ready || screen.ready(state)) ? screen : entering;
}

/** @param {Screen} screen */
function open(screen) {
  opened.set(screen, visit);
  const { signal } = visit;
  // Once this render is over, since it may change the state.
  queueMicrotask(() => {
    if (!signal.aborted)
      screen.open?.(signal).catch((error) => signal.aborted || showProblem(error));
  });
}
