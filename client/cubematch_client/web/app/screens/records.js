// What the server keeps: the leaderboards, the player's games, and the player.

import { avatarOf } from "../art.js";
import { byId, inputById, onSubmit, onTap, setText } from "../dom.js";
import { forget, offerTransfer, rename } from "../identity.js";
import { showMoreGames } from "../lobby.js";
import { drawRows } from "../rows.js";
import { attempt, fail } from "../session.js";
import { dotted, endingName, playerName, say, scoreName } from "../words.js";
import markup from "./records.html" with { type: "text" };

/** @import { Screen } from "../render.js" */

/** @type {Screen} */
const leaders = {
  id: "leaders",
  draw({ leaders, player, choices: { ladder } }) {
    const avatar = ladder === "bots" ? "medium" : "friend";
    const rows = leaders?.[ladder].map(({ id, name, rating, games }, place) => ({
      picture: place === 0 ? "cup" : id === player?.id ? "me" : avatar,
      title: `${place + 1}. ${name}`,
      detail: dotted(id === player?.id && say("home.host"), say("leaders.games", { games })),
      figure: String(rating),
      own: id === player?.id,
    }));
    drawRows(byId("ladder"), rows);
  },
};

/** @type {Screen} */
const games = {
  id: "games",
  bind: () => onTap("#more-games", () => showMoreGames()),
  draw({ games, moreGames }) {
    const date = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });
    const rows = games?.map(({ key, seat, players, result, ended, rated }) => {
      const outcome =
        result.winner === undefined ? "nobody" : result.winner === seat ? "won" : "lost";
      return {
        picture: outcome === "won" ? "cup" : avatarOf(players[1 - seat]),
        title: dotted(say(`games.${outcome}`), playerName(players[1 - seat])),
        detail: dotted(endingName(result), rated && say("games.rated"), date.format(ended)),
        figure: scoreName(result.score, seat),
        go: `replay=${key}`,
      };
    });
    drawRows(byId("past-games"), rows);
    byId("more-games").hidden = !moreGames;
  },
};

/** @type {Screen} */
const me = {
  id: "me",
  bind() {
    onSubmit("rename", () => rename(inputById("name").value));
    onTap("#carry", () => attempt(offerTransfer()));
    onTap("#forget-yes", () => forget().catch(fail));
  },
  draw({ player }, before, arriving) {
    const { name = "", public_name = name, rating, provisional } = player ?? {};
    if (arriving || name !== before.player?.name) inputById("name").value = name;
    const standing = rating === undefined ? "unrated" : provisional ? "provisional" : "rating";
    setText(byId("my-name"), name || say("me.title"));
    setText(byId("my-rating"), say(`me.${standing}`, { rating: rating ?? 0 }));
    setText(byId("public-name"), say("me.public", { name: public_name }));
  },
};

export const later = { screens: [leaders, games, me], markup };
