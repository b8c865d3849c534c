// A finished party, by its link: the podium, the standings, the replays and the certificates.

import { client } from "../session.js";
import { state, update } from "../state.js";
import { avatarOf } from "../ui/art.js";
import { all, byId, onTap, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { drawRows } from "../ui/rows.js";
import { dotted, endingName, playerName, say, timeName } from "../words.js";
import { drawCertificates } from "./certificates.js";
import { standingsCsv } from "./csv.js";
import { drawPodium } from "./podium.js";
import { isHouseBot, ownStanding, pointsOf, standingRow } from "./standings.js";

/** @import { PartyGame, PartyResults, Standing } from "../../library/types.js" */
/** @import { Screen } from "../render.js" */

const GAMES_AT_ONCE = 30;

/** @type {Screen} */
export const results = {
  id: "results",
  async open(signal) {
    const results = await client.partyResults(state.partyKey ?? "");
    if (signal.aborted) return;
    const { chosen, listedGames, top = 0 } = history.state?.place ?? {};
    update({ results, chosen, listedGames });
    scrollTo(0, top);
  },
  ready: ({ results }) => results,
  bind() {
    onTap("[data-certificate]", ({ certificate }) => {
      update({ chosen: certificate, listedGames: undefined, printing: false });
      scrollTo(0, 0);
    });
    onTap("#more-results", () => {
      update({ listedGames: (state.listedGames ?? GAMES_AT_ONCE) + GAMES_AT_ONCE });
    });
    onTap("#print-certificates", () => {
      update({ printing: true });
      print();
    });
    onTap("#save-table", () => state.results && saveTable(state.results));
    byId("results-games").addEventListener("click", () => {
      // The back button brings this back from a replay.
      const place = { chosen: state.chosen, listedGames: state.listedGames, top: scrollY };
      history.replaceState({ ...history.state, place }, "");
    });
  },
  draw({ results, chosen, printing, listedGames = GAMES_AT_ONCE }) {
    if (!results) return;
    const { standings, format, ended } = results;
    const selected = chosen ? standings[Number(chosen)] : undefined;
    const own = ownStanding(results);
    const players = say("party.players", { count: standings.length });
    setText(byId("results-about"), dotted(say(`party.${format}`), players, timeName(ended)));
    drawPodium(byId("results-podium"), selected ? [] : standings);
    const awarded = standings.filter((standing) => !isHouseBot(standing) && !standing.deleted);
    byId("certificates").className = selected ? "one" : "";
    drawCertificates(
      byId("certificates"),
      selected ? [selected] : printing ? awarded : [],
      results,
    );
    byId("own-certificate").hidden = !own || Boolean(selected);
    byId("own-certificate").dataset.certificate = String(own && standings.indexOf(own));
    setText(all("#print-certificates span")[0], say(selected ? "card.print" : "results.print_all"));
    byId("everyone").hidden = !selected;
    for (const id of ["save-table", "share-results", "ties"]) byId(id).hidden = Boolean(selected);
    const rows = standings.map((standing, index) => ({
      ...standingRow(standing, index),
      tap: { certificate: String(index) },
    }));
    drawRows(byId("final-standings"), selected ? [] : rows);
    const games = results.games.filter(
      ({ players }) => !selected || players.includes(Number(chosen)),
    );
    const listed = games.slice(0, listedGames).map((game) => gameRow(game, standings));
    drawRows(byId("results-games"), listed);
    byId("results-games-title").hidden = !games.length;
    byId("more-results").hidden = games.length <= listedGames;
  },
};

/** @param {PartyGame} game @param {Standing[]} standings */
function gameRow({ number, players, round, result, replay_key }, standings) {
  const pair = players.map((player) => standings[player]);
  const winner = pair[result?.winner ?? -1];
  const when = round !== undefined && say("replay.round", { round: round + 1 });
  const ending = replay_key && result ? endingName(result) : say("results.unplayed");
  return {
    key: String(number),
    picture: winner ? avatarOf(winner) : "cube",
    title: pair.map((each) => playerName(each)).join(" – "),
    detail: dotted(when, ending),
    figure: result ? `${pointsOf(result, 0)}–${pointsOf(result, 1)}` : "",
    tap: replay_key ? { go: `replay=${replay_key}` } : undefined,
  };
}

/** @param {PartyResults} results */
function saveTable({ standings, ended }) {
  const file = new Blob([standingsCsv(standings)], { type: "text/csv;charset=utf-8" });
  saveFile(file, "cubematch-party", ended, "csv");
}
