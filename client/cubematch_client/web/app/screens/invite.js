// Waiting for a friend, with three ways in: a QR code, a code to say aloud, and a link.

import { cancelRoom } from "../game/actions.js";
import { noteIntroduced } from "../players/identity.js";
import { drawNameField, drawPicker, saveName } from "../players/picker.js";
import { update } from "../state.js";
import { byId, children, onSubmit, onTap, setAria, setText } from "../ui/dom.js";
import { drawLink } from "../ui/share.js";
import { rulesName, say } from "../words.js";

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
export const invite = {
  id: "invite",
  shows: ({ view }) => view?.phase === "waiting",
  bind() {
    onTap("#cancel", cancelRoom);
    onSubmit("introduce", async () => (await saveName("host-name")) && update({ dialog: "" }));
  },
  draw(state, _, arriving) {
    const { code = "", view, dialog, notice } = state;
    if (!view) return;
    drawLink(byId("invite"), code);
    children(byId("invite-code"), "span", code.length).forEach((letter, index) => {
      setText(letter, code[index]);
    });
    setAria(byId("invite-code"), { label: say("invite.code", { code: [...code].join(" ") }) });
    setText(byId("invite-words"), say(view.listed ? "lobby.listed" : "invite.title"));
    setText(byId("invite-rules"), rulesName(view));
    if (dialog !== "introducing") return;
    if (arriving) noteIntroduced();
    drawPicker(byId("host-pictures"), state);
    drawNameField("host-name", state);
    setText(byId("introducing-note"), notice ? say(notice.key) : "");
  },
};
