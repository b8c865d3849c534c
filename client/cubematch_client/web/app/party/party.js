// All of a party's screens are fetched as one file, so a server upgrade can't come between them.

import art from "../../art/party.svg" with { type: "text" };
import bigScreenStyles from "./big-screen.css" with { type: "text" };
import bigScreenMarkup from "./big-screen.html" with { type: "text" };
import { bigScreen } from "./big-screen.js";
import controlsStyles from "./controls.css" with { type: "text" };
import controlsMarkup from "./controls.html" with { type: "text" };
import { controls } from "./controls.js";
import gatheringStyles from "./gathering.css" with { type: "text" };
import hostingStyles from "./hosting.css" with { type: "text" };
import hostingMarkup from "./hosting.html" with { type: "text" };
import { hosting } from "./hosting.js";
import listStyles from "./lists.css" with { type: "text" };
import styles from "./party.css" with { type: "text" };
import playerStyles from "./player.css" with { type: "text" };
import playerMarkup from "./player.html" with { type: "text" };
import { player } from "./player.js";
import podiumStyles from "./podium.css" with { type: "text" };
import resultsStyles from "./results.css" with { type: "text" };
import resultsMarkup from "./results.html" with { type: "text" };
import { results } from "./results.js";
import revealStyles from "./reveals.css" with { type: "text" };
import tableStyles from "./table.css" with { type: "text" };
import tableMarkup from "./table.html" with { type: "text" };
import { table } from "./table.js";

export const later = {
  screens: [hosting, player, bigScreen, results],
  additions: [controls, table],
  markup: [
    hostingMarkup,
    playerMarkup,
    tableMarkup,
    bigScreenMarkup,
    resultsMarkup,
    controlsMarkup,
    art,
  ].join(""),
  styles: [
    styles,
    hostingStyles,
    playerStyles,
    tableStyles,
    controlsStyles,
    bigScreenStyles,
    gatheringStyles,
    listStyles,
    revealStyles,
    podiumStyles,
    resultsStyles,
  ].join(""),
};
