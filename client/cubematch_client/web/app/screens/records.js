// What the server keeps of finished games: the leaderboards, and the player's history.

import { chosenTerms, create } from "../game/actions.js";
import { askToBlock } from "../players/blocks.js";
import { client } from "../session.js";
import { state, update } from "../state.js";
import { avatarOf } from "../ui/art.js";
import { all, byId, onTap } from "../ui/dom.js";
import { drawRows } from "../ui/rows.js";
import { goTo } from "../visit.js";
import { dotted, endingName, playerName, say, scoreName, timeName } from "../words.js";
import { drawCareer, readCareer } from "./career.js";
import markup from "./records.html" with { type: "text" };

/** @import { Anchor, Mode, PastGame } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */
/** @import { Row } from "../ui/rows.js" */

const GAMES_AT_ONCE = 10;

let showMoreGames = () => {};

/** @type {Screen} */
const leaders = {
  id: "leaders",
  async open(signal) {
    const [people, bots, anchors] = await Promise.all([
      client.leaderboard(),
      client.leaderboard("bots"),
      client.anchors(),
      readCareer(signal),
    ]);
    if (!signal.aborted) update({ leaders: { people, bots }, anchors });
  },
  draw({ leaders, anchors = [], career, player, choices: { ladder } }) {
    const rows = leaders?.[ladder].map((ranked, place) => {
      const own = ranked.id === player?.id;
      const plain = ladder === "bots" ? "medium" : own ? "me" : "friend";
      return {
        key: ranked.id,
        picture: place === 0 ? "cup" : avatarOf(ranked, plain),
        title: `${place + 1}. ${playerName(ranked)}`,
        detail: dotted(own && say("you"), say("leaders.games", { count: ranked.games })),
        figure: String(ranked.rating),
        own,
      };
    });
    if (ladder === "bots") {
      rows?.push(...anchors.map(anchorRow));
      rows?.sort((a, b) => Number(b.figure) - Number(a.figure));
    }
    drawRows(byId("ladder"), rows);
    drawCareer(byId("ladder-career"), ladder === "people" ? career : undefined);
  },
};

/** A house bot stands among the others by its rating, and has no place. @param {Anchor} anchor */
function anchorRow(anchor) {
  return {
    key: anchor.bot,
    picture: avatarOf(anchor),
    title: playerName({ ...anchor, name: anchor.bot }),
    detail: say("career.anchor"),
    figure: String(anchor.rating),
    own: false,
  };
}

/** @type {Screen} */
const games = {
  id: "games",
  open: readGames,
  bind() {
    onTap("#more-games", () => showMoreGames());
    onTap("[data-again]", ({ again, rules }) => {
      create({ ...chosenTerms(), mode: /** @type {Mode} */ (rules), opponent: again });
    });
    onTap("[data-block]", ({ block = "", name = "" }) => askToBlock(block, name));
    onTap("[data-replay]", ({ replay: key }) => {
      // The back button brings this back, and with it the player's place in the list.
      const place = { key, count: state.pastGames?.length, top: scrollY };
      history.replaceState({ ...history.state, place }, "");
      goTo(`replay=${key}`);
    });
  },
  draw({ pastGames, moreGames }) {
    drawRows(byId("past-games"), pastGames?.map(gameRow));
    byId("more-games").hidden = !moreGames;
  },
};

export const later = { screens: [leaders, games], markup };

/** @param {PastGame} game @returns {Row} */
function gameRow(game) {
  const { key, seat, players, result, ended, rated } = game;
  const name = playerName(players[1 - seat]);
  const unwon = result.reason === "idle" ? "unfinished" : "nobody";
  const outcome = result.winner === undefined ? unwon : result.winner === seat ? "won" : "lost";
  return {
    key,
    picture: outcome === "won" ? "cup" : avatarOf(players[1 - seat]),
    title: dotted(say(`games.${outcome}`), name),
    detail: dotted(endingName(result), rated && say("games.rated"), timeName(ended)),
    figure: scoreName(result.score, seat),
    tap: { replay: key },
    beside: opponentButton(game, name),
  };
}

/** A friend can be challenged again, and anyone else blocked. @param {PastGame} game @param {string} name @returns {Row["beside"]} */
function opponentButton({ opponent: again, opponent_id: block, mode: rules }, name) {
  if (again)
    return { sign: "again", label: say("games.again", { name }), tap: { again, rules }, own: true };
  if (block) return { sign: "stop", label: say("games.block", { name }), tap: { block, name } };
}

/** @param {AbortSignal} signal */
async function readGames(signal) {
  let { place } = history.state ?? {};
  /** @type {PastGame[]} */
  const pastGames = [];
  /** @param {boolean} moreGames */
  const show = (moreGames) => {
    update({ pastGames: [...pastGames], moreGames });
    if (!place) return;
    scrollTo(0, place.top);
    all(`[data-replay="${place.key}"]`)[0]?.focus();
    place = undefined;
  };
  for await (const game of client.history()) {
    if (signal.aborted) return;
    if (pastGames.length >= (place?.count ?? 1) && pastGames.length % GAMES_AT_ONCE === 0) {
      show(true);
      await new Promise((go) => (showMoreGames = () => go(undefined)));
    }
    pastGames.push(game);
  }
  if (!signal.aborted) show(false);
}
