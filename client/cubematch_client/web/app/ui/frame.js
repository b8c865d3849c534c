// What surrounds every screen: the menu, the notices and the tab's title.

import { resign, stopSharing } from "../game/actions.js";
import { reloadOnce } from "../loading.js";
import { switchTo } from "../players/identity.js";
import { bindPickers } from "../players/picker.js";
import { languages } from "../site.js";
import { choose, showNotice, state, update } from "../state.js";
import { goTo } from "../visit.js";
import { playerName, say, setLanguage } from "../words.js";
import { avatarOf, drawPicture } from "./art.js";
import { askToConfirm, bindConfirmation, bindDialogs, drawConfirmation } from "./dialogs.js";
import { all, byId, children, onTap, setAria, setText } from "./dom.js";
import { bindHeader, drawHeader } from "./header.js";
import { bindShareButtons, drawShareDialog } from "./share.js";
import { allowSound } from "./sounds.js";

/** @import { State } from "../state.js" */

export function bindFrame() {
  byId("unstarted").remove();
  // Safari on iOS presses a button down, by `:active`, only on a page that listens for touches.
  document.body.addEventListener("touchstart", () => {}, { passive: true });
  for (const type of ["click", "keydown"]) addEventListener(type, allowSound, { capture: true });
  onTap("[data-go]", ({ go = "" }) => goTo(go));
  onTap("[data-open]", ({ open }) => update({ dialog: open }));
  onTap("#resign", askToResign);
  onTap("[data-choose]", ({ choose: name = "", value }) => {
    choose({ [name]: value ?? !chosen(name) });
  });
  bindShareButtons();
  bindHeader();
  bindPickers();
  onTap("#unshare", stopSharing);
  onTap("#be-returned", async () => {
    if (await switchTo(state.returned?.token ?? "")) goTo("", "replaceState");
    else stay();
  });
  byId("returned").addEventListener("cancel", stay);
  onTap("#stay", stay);
  onTap("[data-language]", ({ language }) => switchLanguage(language));
  bindConfirmation();
  bindDialogs(document);
}

function askToResign() {
  askToConfirm({
    question: "resign.question",
    yes: ["flag", "resign.yes"],
    no: ["play", "resign.no"],
    action: resign,
  });
}

/** @param {string} [language] */
async function switchLanguage(language) {
  const outcome = await setLanguage([language]);
  // If the page is outdated, the reloaded one uses the choice.
  if (outcome !== "failed") choose({ language });
  if (outcome === "loaded") return;
  // A reload would lose a waiting push or a secret code, since the address holds neither.
  const holding = state.pushing || state.transfer || state.arrival || state.card;
  const reloading = outcome === "outdated" && !holding && reloadOnce();
  if (!reloading) showNotice("errors.other");
}

/** Go on as the present player. The one who has returned stays in the roster. */
function stay() {
  update({ returned: undefined });
}

/** @param {State} state @param {string} screen */
export function drawFrame(state, screen) {
  const { view, notice, player, paired = "" } = state;
  const atTable = byId(screen).classList.contains("table");
  const playing = screen === "game" && !view?.watching;
  document.title = say(playing && view?.turn === view?.seat ? "title.your_turn" : "title.plain");
  document.body.dataset.screen = screen;
  document.body.classList.toggle("at-table", atTable);
  document.body.classList.toggle("watching", Boolean(view?.watching));
  drawHeader(state, screen, atTable);
  const noticed =
    notice?.key ?? (state.storeFull ? "store_full" : state.socketBlocked && "blocked");
  setText(byId("notice"), noticed ? say(noticed) : "");
  for (const holder of all("[data-own]")) drawPicture(holder, avatarOf(player, "me"));
  for (const button of all("[data-choose]")) {
    const { choose: name = "", value = true } = button.dataset;
    setAria(button, { pressed: chosen(name) === value });
  }
  byId("resign").hidden = !playing;
  byId("let-watch").hidden = !playing || Boolean(view?.shared || view?.party);
  byId("go-privacy").hidden = atTable;
  byId("go-paired").dataset.go = paired;
  drawShareDialog(state);
  drawConfirmation(state);
  drawLanguages();
  drawReturned(state);
}

/** @param {State} state */
function drawReturned({ returned, player, lost }) {
  if (!returned) return;
  const name = playerName(returned);
  drawPicture(byId("be-returned"), avatarOf(returned, "me"));
  setText(byId("returned-title"), say("returned.title", { name }));
  setText(all("#be-returned > b")[0], say("returned.yes", { name }));
  setText(
    all("#stay > b")[0],
    say(lost ? "returned.not_now" : "returned.no", { name: playerName(player) }),
  );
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
