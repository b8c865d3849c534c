// The big screen's way in, with its QR code, and the players who have joined before the start.

import { grouped } from "../codes.js";
import { all, byId, keyedChildren, setAria, setText } from "../ui/dom.js";
import { drawQr, LOCAL_ONLY, siteAddress } from "../ui/share.js";
import { play } from "../ui/sounds.js";
import { say } from "../words.js";
import { isHost } from "./following.js";
import { drawBadge, keyOf } from "./standings.js";

/** @import { PartyView } from "../../library/types.js" */

/** No more names fit at a size that the back row can read. */
const MOST_GATHERED = 40;

/** The QR code leads to the party, and once that is over, to its results. @param {PartyView} party @param {string} phase */
export function drawDoor({ party: code, results_key, locked, host }, phase) {
  const over = phase === "over";
  const link = `${siteAddress()}#${over ? `results=${results_key}` : `party=${code}`}`;
  const door = byId("door");
  if (door.dataset.link !== link) drawQr(byId("door-qr"), link);
  door.dataset.link = link;
  door.classList.toggle("locked", Boolean(locked) && !over);
  byId("door-code").hidden = over;
  setText(byId("door-code"), grouped(code));
  setAria(byId("door-code"), { label: say("party.code", { code: [...code].join(" ") }) });
  const address = siteAddress().replace(/^https:\/\/|\/$/g, "");
  const way = say(LOCAL_ONLY ? "invite.local" : "party.way_in", { address });
  byId("door-note").hidden = phase !== "waiting";
  setText(byId("door-note"), host ? way : `${way} ${say("party.outside")}`);
}

/** @param {PartyView} party @param {PartyView} [before] */
export function drawGathering(party, before) {
  const { standings } = party;
  // The newest players stay, since they are looking for their names.
  const shown = standings.slice(-MOST_GATHERED);
  const list = byId("gathered");
  list.dataset.size = shown.length <= 6 ? "few" : shown.length <= 20 ? "some" : "many";
  const keys = standings.map(keyOf).slice(-MOST_GATHERED);
  keyedChildren(list, "li", keys).forEach((item, index) => {
    drawBadge(item, shown[index]);
  });
  byId("nobody-yet").hidden = shown.length > 0;
  all("#gathering .actions")[0].hidden = !isHost(party);
  if (before && standings.length > before.standings.length) play("pick");
}
