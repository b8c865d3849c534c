// The player's friends and those whom they have blocked, and the wait for a challenge's answer.

import { cancelRoom, chosenTerms, create } from "../game/actions.js";
import { askToBlock } from "../players/blocks.js";
import { client } from "../session.js";
import { state, update } from "../state.js";
import { sleepUntilVisible } from "../time.js";
import { avatarOf, drawPicture } from "../ui/art.js";
import { askToConfirm } from "../ui/dialogs.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { attempt, visit } from "../visit.js";
import { dotted, playerName, rulesName, say, scoreName } from "../words.js";
import styles from "./friends.css" with { type: "text" };
import markup from "./friends.html" with { type: "text" };

/** @import { Friend } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */

/** The server doesn't say when a friend comes online. */
const LOOK_AGAIN_MS = 10_000;

/** The friend last challenged from this list, whose name the room's view lacks. @type {Friend | undefined} */
let challenged;

/** @type {Screen} */
const friends = {
  id: "friends",
  async open(signal) {
    while (!signal.aborted) {
      await readFriends(signal);
      await sleepUntilVisible(LOOK_AGAIN_MS, signal);
    }
  },
  bind() {
    onTap("[data-friend]", ({ friend }) => update({ chosen: friend, dialog: "friend" }));
    onTap("#challenge-friend", () => {
      challenged = chosenFriend();
      create({ ...chosenTerms(), opponent: state.chosen });
    });
    onTap("#unfriend", () => askToUnfriend(state.chosen ?? "", playerName(chosenFriend())));
    onTap("#block-friend", () =>
      askToBlock(state.chosen ?? "", playerName(chosenFriend()), refresh),
    );
    onTap("[data-unblock]", ({ unblock = "" }) => attempt(client.unblock(unblock).then(refresh)));
  },
  draw({ friends: lists }) {
    const { friends, blocked = [] } = lists ?? {};
    drawRows(byId("friend-list"), friends?.map(friendRow));
    all("#friend-list > li").forEach((item, index) => {
      item.classList.toggle("online", Boolean(friends?.[index].online));
    });
    const blockedRows = blocked.map((player) => ({
      key: player.id,
      picture: avatarOf(player),
      title: playerName(player),
      detail: say("friends.unblock"),
      tap: { unblock: player.id },
    }));
    drawRows(byId("blocked-list"), blockedRows);
    byId("blocked-players").hidden = !blocked.length;
    setText(byId("challenge-rules"), rulesName(chosenTerms()));
    const friend = chosenFriend();
    if (friend) drawFriend(friend);
  },
};

/** @type {Screen} */
const challenge = {
  id: "challenge",
  bind: () => onTap("#withdraw-challenge", cancelRoom),
  draw({ view, code, games }) {
    if (!view) return;
    const listed = games?.find(({ room }) => room === code)?.opponent;
    const friend = listed ?? (challenged?.id === view.challenged ? challenged : undefined);
    const title = friend ? "friends.asked" : "home.waiting";
    drawPicture(byId("challenged"), avatarOf(friend));
    setText(byId("challenge-title"), say(title, { name: playerName(friend) }));
    // A bot has only moments to answer.
    byId("challenge-waits").hidden = !friend || Boolean(listed?.bot);
    setText(byId("challenge-terms"), rulesName(view));
  },
};

export const later = { screens: [friends, challenge], markup, styles };

/** @param {Friend} friend */
function friendRow(friend) {
  const [own, theirs] = friend.wins;
  const standing = own === theirs ? "level" : own > theirs ? "ahead" : "behind";
  return {
    key: friend.id,
    picture: avatarOf(friend),
    title: playerName(friend),
    detail: dotted(friend.online && say("friends.online"), say(`friends.${standing}`)),
    figure: scoreName(friend.wins, 0),
    tap: { friend: friend.id },
  };
}

/** @param {Friend} friend */
function drawFriend(friend) {
  const name = playerName(friend);
  const terms = chosenTerms();
  // An invitation's words are for its guest.
  const starter = { host: "guest", guest: "host", toss: "toss" }[terms.starter];
  drawPicture(byId("friend-title"), avatarOf(friend));
  setText(byId("friend-name"), name);
  setText(byId("friend-terms"), dotted(rulesName(terms), say(`invitation.${starter}`, { name })));
}

/** @param {AbortSignal} signal */
async function readFriends(signal) {
  const lists = await client.friends();
  if (!signal.aborted) update({ friends: lists });
}

async function refresh() {
  if (state.page === "friends") await readFriends(visit.signal);
}

function chosenFriend() {
  return state.friends?.friends.find(({ id }) => id === state.chosen);
}

/** @param {string} id @param {string} name */
function askToUnfriend(id, name) {
  askToConfirm({
    question: "friends.remove_question",
    blanks: { name },
    detail: "friends.remove_more",
    yes: ["cross", "friends.remove_yes"],
    action: () => attempt(client.unfriend(id).then(refresh)),
  });
}
