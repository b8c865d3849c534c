// A link to hand over: as a QR code, and by the device's own sharing or its clipboard.

import { grouped } from "../codes.js";
import { lanAddress } from "../site.js";
import { showNotice } from "../state.js";
import { say } from "../words.js";
import { all, byId, inputById, onTap, setText } from "./dom.js";
import { qrCode } from "./qr.js";

/** @import { State } from "../state.js" */

const ON_LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
/** Whether a link is of no use to another device. */
export const LOCAL_ONLY = ON_LOOPBACK && !lanAddress;
const CAN_SHARE = "share" in navigator;
/** The light margin that a scanner needs, in modules. */
const MARGIN = 4;

export function bindShareButtons() {
  for (const note of all(".local")) note.hidden = !LOCAL_ONLY;
  onTap("[data-share]", ({ share = "" }) => {
    const input = inputById(share);
    if (!CAN_SHARE) return copy(input);
    navigator.share({ url: input.value }).catch(({ name }) => name === "AbortError" || copy(input));
  });
}

/** The dialog has whichever link the screen under it can give. @param {State} state */
export function drawShareDialog({
  dialog,
  view,
  replayKey,
  partyKey,
  transfer,
  secondsLeft,
  notice,
}) {
  if (dialog !== "sharing") return;
  const kind = view ? "watch" : replayKey ? "replay" : partyKey ? "results" : "transfer";
  const spent = transfer?.used ? "transfer.used" : transfer && !secondsLeft && "transfer.expired";
  const key = view?.watch_key ?? replayKey ?? partyKey ?? transfer?.code;
  drawLink(byId("sharing"), `${kind}=${key}`);
  byId("sharing").classList.toggle("spent", Boolean(spent));
  byId("unshare").hidden = !view;
  setText(byId("sharing-title"), say(`${kind}.title`));
  setText(byId("transfer-code"), grouped(transfer?.code ?? ""));
  setText(byId("sharing-note"), say(spent || (notice?.key ?? `${kind}.note`)));
}

/** The server's address, as another device must have it. */
export function siteAddress() {
  return (ON_LOOPBACK && lanAddress) || location.origin + location.pathname;
}

/** @param {HTMLElement} holder @param {string} fragment */
export function drawLink(holder, fragment) {
  const link = `${siteAddress()}#${fragment}`;
  const [input] = holder.querySelectorAll("input");
  if (input.value !== link) drawQr(all(".qr", holder)[0], link);
  input.value = link;
  setText(all("[data-share] span", holder)[0], say(CAN_SHARE ? "invite.share" : "invite.copy"));
}

/** @param {HTMLElement} holder @param {string} text */
export function drawQr(holder, text) {
  const grid = qrCode(text);
  holder.hidden = !grid;
  if (!grid) return;
  const size = grid.length + 2 * MARGIN;
  const squares = grid.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  holder.querySelector("svg")?.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${size} ${size}`);
  holder.querySelector("path")?.setAttribute("d", squares.join(""));
}

/** @param {HTMLInputElement} input */
function copy(input) {
  input.select();
  input.setSelectionRange(0, input.value.length); // On iOS, `select` alone may select nothing.
  // Its successor, `navigator.clipboard`, is hidden on plain HTTP.
  showNotice(document.execCommand("copy") ? "invite.copied" : "invite.copy_yourself");
}
