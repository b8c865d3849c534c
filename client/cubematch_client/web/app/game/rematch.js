// Where a rematch stands, for the result's screen and for the replay.

import { opponentName, say } from "../words.js";

/** @import { View } from "../../library/types.js" */

/** @param {View} view Of a finished game. */
export function rematchStatus(view) {
  const { seat, players, watching, rematch = [], rematch_ended: ended, next_room } = view;
  const { online, deleted } = players[1 - seat];
  const [asked, offered] = [seat, 1 - seat].map((by) => !next_room && rematch.includes(by));
  const refused = ended?.seat === seat && ended.why === "declined";
  const news = Object.entries({
    offered,
    asked: asked && online,
    unheard: asked,
    declined: refused && !deleted,
    lapsed: ended?.seat === seat && ended.why === "lapsed",
    ended: ended && ended.seat !== seat && ended.why !== "declined" && !deleted,
    gone: !online && !next_room,
  }).find(([, applies]) => applies);
  if (watching || view.party || view.phase !== "over") return {};
  const words = news && say(`rematch.${news[0]}`, { name: opponentName(view) });
  return { asked, offered, possible: !asked && !refused && !deleted, words };
}
