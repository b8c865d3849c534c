// What a table gains once a game has begun: a draw by agreement, reactions, and blocking.

import art from "../../art/reactions.svg" with { type: "text" };
import { blocking } from "./blocking.js";
import { draws } from "./draws.js";
import { reactions } from "./reactions.js";
import styles from "./table.css" with { type: "text" };
import markup from "./table.html" with { type: "text" };

export const later = { additions: [draws, blocking, reactions], markup: markup + art, styles };
