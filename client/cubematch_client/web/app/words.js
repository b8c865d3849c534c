// Every word on the page comes from lang/<language>.json. English fills what a language lacks.

import { fetchText, Outdated } from "./loading.js";
import { addressOf, fetchNeeded, languages, theme } from "./site.js";

/** @import { Outcome, Participant, View } from "../library/types.js" */

/** @type {Map<string, string>} */
let english = new Map();
let translated = english;

export async function learnEnglish() {
  english = flatten(JSON.parse(await fetchNeeded("lang/en.json")));
}

/**
 * Speak the first of these languages that the server has.
 * @param {readonly (string | undefined)[]} wanted Tags such as `pl` or `pt-BR`.
 * @returns {Promise<"spoken" | "outdated" | "failed">}
 */
export async function speak(wanted) {
  const offered = new Map(Object.keys(languages).map((tag) => [tag.toLowerCase(), tag]));
  const tags = wanted.flatMap((tag = "") => [tag, tag.split("-")[0]]);
  const language = tags.map((tag) => offered.get(tag.toLowerCase())).find(Boolean) ?? "en";
  try {
    const file = language === "en" ? "{}" : await fetchText(addressOf(`lang/${language}.json`));
    translated = flatten(JSON.parse(file));
  } catch (error) {
    return error instanceof Outdated ? "outdated" : "failed";
  }
  document.documentElement.lang = language;
  return "spoken";
}

/**
 * The words for a dotted key, with each `{blank}` filled in.
 * @param {string} key
 * @param {Record<string, string | number>} [blanks]
 */
export function say(key, blanks = {}) {
  return (lookUp(key) ?? key).replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}

/** For keys made of a server's codes, which may be newer than we are. @param {string} key @param {string} general */
export function keyOr(key, general) {
  return lookUp(key) === undefined ? general : key;
}

/** @param {string} code */
export function errorKey(code) {
  return keyOr(`errors.${code}`, "errors.other");
}

/** @param {number} [character] */
export function nameOf(character) {
  if (character === undefined) return "";
  return theme?.[character].name ?? say(`characters.${character}`);
}

/** @param {Participant} [player] */
export function playerName({ name, bot } = {}) {
  if (bot) return lookUp(`bots.${bot}`) ?? say("declared_bot", { name: name ?? "" });
  return name ?? say("deleted");
}

/** @param {View} view */
export function opponentName({ players, seat }) {
  return playerName(players[1 - seat]);
}

/** Who won, as an onlooker would say it. @param {Participant[]} players @param {Outcome} result */
export function winnerName(players, { winner }, section = "reveal") {
  if (winner === undefined) return say(`${section}.nobody`);
  return say(`${section}.lost`, { name: playerName(players[winner]) });
}

/** @param {Outcome} result */
export function endingName({ reason }) {
  return say(keyOr(`endings.${reason}`, "reasons.other"));
}

/** @param {string} mode @param {number | string} [seconds] */
export function rulesName(mode, seconds) {
  return dotted(lookUp(`rules.${mode}`) ?? mode, seconds && say("rules.turn", { seconds }));
}

/** The one on `seat` first. @param {number[] | undefined} score @param {number} seat */
export function scoreName(score, seat) {
  return score && `${score[seat]}–${score[1 - seat]}`;
}

/** Whichever of these there are, in one line. @param {unknown[]} facts */
export function dotted(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/** @param {string} key */
function lookUp(key) {
  return translated.get(key) ?? english.get(key);
}

/** @param {object} section @returns {Map<string, string>} */
function flatten(section, prefix = "") {
  return new Map(
    Object.entries(section).flatMap(([key, value]) =>
      typeof value === "string" ? [[prefix + key, value]] : [...flatten(value, `${prefix}${key}.`)],
    ),
  );
}
