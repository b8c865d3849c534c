// Everything that a party needs, in one file, so that no upgrade can come between its screens.

import art from "../../art/party.svg" with { type: "text" };
import bigScreenStyles from "./big-screen.css" with { type: "text" };
import bigScreenMarkup from "./big-screen.html" with { type: "text" };
import { bigScreen } from "./big-screen.js";
import controlsMarkup from "./controls.html" with { type: "text" };
import { controls } from "./controls.js";
import gatheringStyles from "./gathering.css" with { type: "text" };
import hostingMarkup from "./hosting.html" with { type: "text" };
import { hosting } from "./hosting.js";
import listStyles from "./lists.css" with { type: "text" };
import styles from "./party.css" with { type: "text" };
import playerMarkup from "./player.html" with { type: "text" };
import { player } from "./player.js";
import podiumStyles from "./podium.css" with { type: "text" };
import resultsStyles from "./results.css" with { type: "text" };
import resultsMarkup from "./results.html" with { type: "text" };
import { results } from "./results.js";
import revealStyles from "./reveals.css" with { type: "text" };
import { table } from "./table.js";

export const later = {
  screens: [hosting, player, bigScreen, results],
  additions: [controls, table],
  markup: hostingMarkup + playerMarkup + bigScreenMarkup + resultsMarkup + controlsMarkup + art,
  styles: [
    styles,
    bigScreenStyles,
    gatheringStyles,
    listStyles,
    revealStyles,
    podiumStyles,
    resultsStyles,
  ].join(""),
};
