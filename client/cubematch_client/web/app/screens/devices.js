// The devices on which the player can play, and signing one out.

import { client } from "../session.js";
import { showNotice, state, update } from "../state.js";
import { byId, onTap, setText } from "../ui/dom.js";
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
  bind() {
    onTap("[data-device]", ({ device }) => update({ chosen: device, dialog: "signing-out" }));
    onTap("#sign-out", () => attempt(signOut()));
  },
  draw({ devices, chosen }) {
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
    const device = labelOf(devices?.find(({ id }) => id === chosen));
    setText(byId("sign-out-question"), say("devices.question", { device }));
  },
};

/** @param {Device} [device] */
function labelOf(device) {
  return device?.label ?? say("devices.unnamed");
}

async function signOut() {
  const { signal } = visit;
  update({ dialog: "" });
  const devices = await client.signOut(state.chosen ?? "");
  if (signal.aborted) return;
  update({ devices });
  showNotice("devices.done");
}
