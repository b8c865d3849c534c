// How the player has done: their wins and losses, and their rank or what they still need for one.

import { client, setProfile } from "../session.js";
import { update } from "../state.js";
import { children, setText } from "../ui/dom.js";
import { dotted, say } from "../words.js";

/** @import { Career } from "../../library/types.js" */

/** @param {AbortSignal} signal */
export async function readCareer(signal) {
  const career = await client.career();
  if (client.player) setProfile(client.player);
  if (!signal.aborted) update({ career });
}

/** @param {HTMLElement} holder @param {Career} [career] An older server gives none. */
export function drawCareer(holder, career, withRank = true) {
  holder.hidden = !career;
  if (!career) return;
  const [score, rank, rule] = children(holder, "p", 3);
  const results = /** @type {const} */ (["wins", "losses", "draws"]);
  setText(score, dotted(...results.map((kind) => say(`career.${kind}`, { count: career[kind] }))));
  setText(rank, rankName(career));
  setText(rule, say("career.rule"));
  rank.hidden = !withRank || !rank.textContent;
  rule.className = "aside";
  rule.hidden = !withRank || !(career.games_needed || career.opponents_needed);
}

/** @param {Career} career */
function rankName({ rank, games_needed, opponents_needed, rating_needed }) {
  if (rank) return say("career.rank", { rank });
  if (rating_needed) return say("career.rating_needed", { rating: rating_needed });
  const needs = [
    games_needed && say("career.games_needed", { count: games_needed }),
    opponents_needed && say("career.opponents_needed", { count: opponents_needed }),
  ].filter(Boolean);
  return needs.length ? say("career.needs", { needs: needs.join(", ") }) : "";
}
