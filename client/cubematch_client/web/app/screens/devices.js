// The devices on which the player can play, and signing one out.

import { client } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { askToConfirm } from "../ui/dialogs.js";
import { byId, onTap } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { attempt, visit } from "../visit.js";
import { dotted, say, timeName } from "../words.js";

/** @import { Device } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */

/** @type {Screen} */
export const devices = {
  id: "devices",
  async open(signal) {
    const devices = await client.devices();
    if (!signal.aborted) update({ devices });
  },
  bind: () => onTap("[data-device]", ({ device = "" }) => askToSignOut(device)),
  draw({ devices }) {
    const rows = devices?.map((device) => {
      const { id, seen, current } = device;
      const elsewhere = dotted(
        seen && say("devices.seen", { time: timeName(seen) }),
        say("devices.out"),
      );
      return {
        key: id,
        picture: "phone",
        title: labelOf(device),
        detail: current ? say("devices.this") : elsewhere,
        tap: current ? undefined : { device: id },
        own: current,
      };
    });
    drawRows(byId("device-list"), rows);
  },
};

/** @param {Device} [device] */
function labelOf(device) {
  return device?.label ?? say("devices.unnamed");
}

/** @param {string} id */
function askToSignOut(id) {
  askToConfirm({
    question: "devices.question",
    blanks: { device: labelOf(state.devices?.find((device) => device.id === id)) },
    detail: "devices.more",
    yes: ["cross", "devices.yes"],
    action: () => attempt(signOut(id)),
  });
}

/** @param {string} id */
async function signOut(id) {
  const { signal } = visit;
  const devices = await client.signOut(id);
  if (signal.aborted) return;
  update({ devices });
  showNotice("devices.done");
}
