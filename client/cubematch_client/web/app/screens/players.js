// The players on this device: choosing who you are, choosing who plays you here, and adding one.

import { connectSaved, startShared } from "../one-device/start.js";
import { switchTo } from "../players/identity.js";
import { addPlayer, freePictures } from "../players/newcomers.js";
import { drawPicker } from "../players/picker.js";
import { othersThan, removePlayer, savedPlayer, savePlayer } from "../players/roster.js";
import { client, switchClient } from "../session.js";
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
  ready: ({ player }) => player,
  bind() {
    onTap("[data-be]", ({ be }) => bePlayer(handles[Number(be)]));
    onTap("[data-new]", (data) => {
      if (!freePictures().includes(Number(data.new))) return play("refused");
      play("pick");
      update({ newPicture: Number(data.new) });
    });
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
      here.map((kept) => rowOf(kept, "be")),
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
      known.map((kept) => rowOf(kept, "partner")),
    );
    drawAdding(state);
  },
};

export const later = { screens: [players, partner], markup, styles };

/** @param {SavedPlayer} kept @param {string} action */
function rowOf(kept, action) {
  // A token must not be in the markup.
  if (!handles.includes(kept.token)) handles.push(kept.token);
  const key = String(handles.indexOf(kept.token));
  const own = kept.token === client.token;
  const detail = own ? say("players.present") : kept.unknown ? say("others.unknown") : "";
  const title = playerName(kept);
  return { key, picture: avatarOf(kept, "me"), title, detail, tap: { [action]: key }, own };
}

/** @param {State} state */
function drawAdding(state) {
  const free = freePictures();
  drawPicker(byId("new-pictures"), { ...state, picking: state.newPicture ?? free[0] }, "new");
  all("#new-pictures button").forEach((button, picture) => {
    setAria(button, { disabled: !free.includes(picture) });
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
  const { newPicture, page } = state;
  const name = inputById("new-name").value.trim() || undefined;
  inputById("new-name").value = "";
  savePlayer(client.token, { blank: false });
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
