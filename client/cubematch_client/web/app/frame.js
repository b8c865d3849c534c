// What surrounds every screen: the header, the dialogs, the notices and the tab's title.

import { resign } from "./actions.js";
import { drawPicture, opponentAvatar } from "./art.js";
import { all, byId, children, onTap, setAria, setText } from "./dom.js";
import { reloadOnce } from "./loading.js";
import { goTo } from "./session.js";
import { bindSharing, drawSharing } from "./share.js";
import { languages } from "./site.js";
import { allowSound, play } from "./sounds.js";
import { choose, notify, state, update } from "./state.js";
import { dotted, opponentName, say, scoreName, speak } from "./words.js";

/** @import { State } from "./state.js" */

export function bindFrame() {
  byId("unstarted").remove();
  // Safari on iOS presses a button down, by `:active`, only on a page that listens for touches.
  document.body.addEventListener("touchstart", () => {}, { passive: true });
  for (const type of ["click", "keydown"]) addEventListener(type, allowSound, { capture: true });
  onTap("[data-go]", ({ go = "" }) => goTo(go));
  onTap("[data-open]", ({ open }) => update({ dialog: open }));
  onTap("#resign-yes", resign);
  onTap("[data-choose]", ({ choose: name = "", value }) => {
    choose({ [name]: value ?? !chosen(name) });
  });
  bindSharing();
  onTap("#sound", () => {
    choose({ sound: !state.choices.sound });
    allowSound();
    play("pick");
  });
  onTap("[data-language]", async ({ language }) => {
    const outcome = await speak([language]);
    // Chosen even so, for the new page to speak.
    if (outcome !== "failed") choose({ language });
    // The address holds neither a waiting push nor a transfer code.
    const mayReload = outcome === "outdated" && !state.pushing && !state.transfer;
    if (outcome !== "spoken" && !(mayReload && reloadOnce())) notify("errors.other");
  });
  bindDialogs(document);
}

/** @param {ParentNode} within */
export function bindDialogs(within) {
  for (const dialog of all("dialog", within)) {
    dialog.addEventListener("close", () => state.dialog === dialog.id && update({ dialog: "" }));
    // A tap on the backdrop. `closedby` would do this, but not in Safari before 27.3.
    dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const outside = x < left || x > right || y < top || y > bottom;
      if (target === dialog && outside) update({ dialog: "" });
    });
  }
}

/** @param {State} state @param {string} screen */
export function drawFrame(state, screen) {
  const { view, scene, offline, notice, dialog, choices, paired = "" } = state;
  const atTable = byId(screen).classList.contains("table");
  const playing = screen === "game" && !view?.watching;
  const opponent = view?.players[1 - view.seat];
  // The games won would give a reveal away.
  const series = view && (!scene || scene.beat === "verdict") && scoreName(view.series, view.seat);
  document.title = say(playing && view?.turn === view?.seat ? "title.your_turn" : "title.plain");
  document.body.dataset.screen = screen;
  document.body.classList.toggle("at-table", atTable);
  document.body.classList.toggle("watching", Boolean(view?.watching));
  all("header")[0].hidden = false;
  byId("go-home").hidden = screen === "home";
  byId("ask").hidden = byId("go-me").hidden = screen !== "home";
  byId("opponent").hidden = !atTable;
  setText(byId("opponent-name"), view ? opponentName(view) : "");
  if (view) drawPicture(byId("opponent"), opponentAvatar(view));
  const about = dotted(series && say("rematch.series", { series }), opponent?.rating);
  setText(byId("about"), opponent?.online === false ? say("game.away") : about);
  setText(byId("connection"), offline ? say("offline") : "");
  const noticed = notice?.key ?? (state.storeFull && "store_full");
  setText(byId("notice"), noticed ? say(noticed) : "");
  drawPicture(byId("sound"), choices.sound ? "loud" : "mute", "sign");
  setAria(byId("sound"), { pressed: choices.sound });
  for (const button of all("[data-choose]")) {
    const { choose: name = "", value = true } = button.dataset;
    setAria(button, { pressed: chosen(name) === value });
  }
  byId("resign").hidden = byId("let-watch").hidden = !playing;
  byId("go-paired").dataset.go = paired;
  drawSharing(state);
  drawLanguages();
  drawDialog(dialog === "resigning" && !playing ? undefined : dialog);
}

/** @param {string} name */
function chosen(name) {
  return state.choices[/** @type {keyof State["choices"]} */ (name)];
}

function drawLanguages() {
  const offered = Object.entries(languages);
  for (const holder of all(".languages")) {
    children(holder, "button", offered.length).forEach((button, index) => {
      const [tag, name] = offered[index];
      button.lang = button.dataset.language = tag;
      setText(button, name);
      setAria(button, { pressed: tag === document.documentElement.lang });
    });
  }
}

/** @param {string} [id] */
function drawDialog(id) {
  const dialogs = [...document.querySelectorAll("dialog")];
  for (const dialog of dialogs) if (dialog.id !== id) dialog.close();
  dialogs.find((dialog) => dialog.id === id && !dialog.open)?.showModal();
}
