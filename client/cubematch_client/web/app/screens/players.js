// The players on this device: choosing who you are, choosing who plays you here, and adding one.

import { awaitingPlayer, readGamesOnce, runningElsewhere } from "../game/games.js";
import { addPlayer, connectSaved, freePictures, introduce } from "../one-device/partners.js";
import { startShared } from "../one-device/start.js";
import { switchTo } from "../players/identity.js";
import { drawPicker } from "../players/picker.js";
import { othersThan, removePlayer, savedPlayer, savePlayer } from "../players/roster.js";
import { client, switchClient } from "../session.js";
import { tryClient } from "../sockets.js";
import { showNotice, state, update } from "../state.js";
import { avatarOf } from "../ui/art.js";
import { askToConfirm } from "../ui/dialogs.js";
import { all, byId, inputById, onSubmit, onTap, setAria } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { play } from "../ui/sounds.js";
import { goTo, showProblem, startVisit, visit } from "../visit.js";
import { playerName, say } from "../words.js";
import styles from "./players.css" with { type: "text" };
import markup from "./players.html" with { type: "text" };

/** @import { Screen } from "../render.js" */
/** @import { SavedPlayer } from "../players/roster.js" */
/** @import { State } from "../state.js" */

/** The tokens that have had a row. @type {string[]} */
const handles = [];

/** @type {Screen} */
const players = {
  id: "players",
  open: findAwaited,
  ready: ({ player, lost }) => player || lost,
  bind() {
    onTap("[data-be]", ({ be }) => askToSwitch(handles[Number(be)]));
    onTap("[data-new]", (data) => {
      if (!offeredPictures().includes(Number(data.new))) return play("refused");
      play("pick");
      update({ newPicture: Number(data.new) });
    });
    onTap("[data-open=adding]", () => update({ naming: undefined, newPicture: undefined }));
    onSubmit("add", add);
  },
  draw(state) {
    const { token = "" } = client;
    const here = othersThan(token);
    // Each keeps their place, whoever is playing, so that a child finds theirs.
    here.push({ ...savedPlayer(token), ...state.player });
    here.sort((a, b) => (a.token < b.token ? -1 : 1));
    drawRows(
      byId("kept-players"),
      here.map((saved) => rowOf(saved, "be")),
    );
    drawAdding(state);
  },
};

/** @type {Screen} */
const partner = {
  id: "partner",
  bind() {
    onTap("[data-partner]", (data) =>
      startShared(() => connectSaved(handles[Number(data.partner)])),
    );
  },
  draw(state) {
    const known = othersThan(client.token).filter(({ unknown }) => !unknown);
    drawRows(
      byId("partners"),
      known.map((saved) => rowOf(saved, "partner")),
    );
    drawAdding(state);
  },
};

export const later = { screens: [players, partner], markup, styles };

/** @param {SavedPlayer} saved @param {string} action */
function rowOf(saved, action) {
  // A token must not be in the markup.
  if (!handles.includes(saved.token)) handles.push(saved.token);
  const key = String(handles.indexOf(saved.token));
  const own = saved.token === client.token;
  const unknown = own ? state.lost : saved.unknown;
  const status = unknown
    ? "others.unknown"
    : own
      ? "players.present"
      : state.awaited?.[saved.token];
  const detail = status ? say(status) : "";
  const title = playerName(saved);
  return { key, picture: avatarOf(saved, "me"), title, detail, tap: { [action]: key }, own };
}

/** Ask the server which of the device's other players has a challenge or a turn waiting. @param {AbortSignal} signal */
async function findAwaited(signal) {
  for (const { token } of othersThan(client.token).filter(({ unknown }) => !unknown)) {
    if (signal.aborted) return;
    const other = await tryClient({ token }, signal);
    const game = awaitingPlayer(await readGamesOnce(other), token);
    other.close();
    if (!game || signal.aborted) continue;
    update({
      awaited: { ...state.awaited, [token]: game.invited ? "home.invited" : "home.your_turn" },
    });
  }
}

function offeredPictures() {
  const { picture } = savedPlayer(state.naming);
  return picture === undefined ? freePictures() : [picture, ...freePictures()];
}

/** @param {State} state */
function drawAdding(state) {
  const free = offeredPictures();
  drawPicker(byId("new-pictures"), { ...state, picking: state.newPicture ?? free[0] }, "new");
  all("#new-pictures button").forEach((button, picture) => {
    setAria(button, { disabled: !free.includes(picture) });
  });
}

/** The header stops showing a timer once its player is no longer the page's. @param {string} token */
function askToSwitch(token) {
  if (token === client.token || !runningElsewhere(state)) return bePlayer(token);
  askToConfirm({
    question: "others.timer_runs",
    blanks: { name: playerName(state.player) },
    yes: ["turn", "transfer.yes"],
    action: () => bePlayer(token),
  });
}

/** @param {string} token */
async function bePlayer(token) {
  // A tap on a second picture ends the first one's try.
  startVisit({ page: "players" });
  const { signal } = visit;
  if (token === client.token || (await switchTo(token))) return goTo("", "replaceState");
  if (signal.aborted) return;
  savePlayer(token, { unknown: true });
  askToConfirm({
    question: "others.question",
    detail: "others.more",
    yes: ["cross", "others.discard"],
    action() {
      removePlayer(token);
      update({});
    },
  });
}

async function add() {
  const { newPicture, naming, page } = state;
  const name = inputById("new-name").value.trim() || undefined;
  inputById("new-name").value = "";
  savePlayer(client.token, { blank: false });
  if (naming)
    return startShared(async () => introduce(await connectSaved(naming), newPicture, name));
  if (page === "partner") return startShared(() => addPlayer(newPicture, name));
  startVisit({ entering: true });
  const { signal } = visit;
  try {
    const added = await addPlayer(newPicture, name);
    if (signal.aborted) return added.close();
    switchClient(added);
    goTo("", "replaceState");
    if (name && added.player?.generated) showNotice("me.dropped");
  } catch (error) {
    if (!signal.aborted) showProblem(error);
  }
}
