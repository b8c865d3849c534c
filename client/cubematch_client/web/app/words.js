// Every word on the page comes from lang/<language>.json. English fills what a language lacks.

import { fetchText, Outdated, retryLoad } from "./loading.js";
import { addressOf, languages, theme } from "./site.js";

/** @import { Outcome, Participant } from "../library/types.js" */
/** @import { View } from "./state.js" */

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** The words that have come, by language. @type {Record<string, Map<string, string>>} */
const known = Object.fromEntries(Object.keys(languages).map((tag) => [tag, new Map()]));
/** The files that they came in. @type {Set<string>} */
const loadedFiles = new Set();
const english = known.en;
let translated = english;
let needsLaterWords = false;

export function loadEnglish() {
  return retryLoad(() => load("en"));
}

/** Fetch the words that only later screens use. */
export function loadLaterWords() {
  needsLaterWords = true;
  return Promise.all([...new Set(["en", document.documentElement.lang])].map(loadLater));
}

/** @param {string} language */
function loadLater(language) {
  return load(language, "lang/later");
}

/** @param {string} language */
async function load(language, folder = "lang") {
  const file = `${folder}/${language}.json`;
  if (loadedFiles.has(file)) return;
  const words = flatten(JSON.parse(await fetchText(addressOf(file))));
  for (const [key, saying] of words) known[language].set(key, saying);
  loadedFiles.add(file);
}

/**
 * Use the first of these languages that the server has.
 * @param {readonly (string | undefined)[]} wanted Tags such as `pl` or `pt-BR`.
 * @returns {Promise<"loaded" | "outdated" | "failed">}
 */
export async function setLanguage(wanted) {
  const offered = new Map(Object.keys(languages).map((tag) => [tag.toLowerCase(), tag]));
  const tags = wanted.flatMap((tag = "") => [tag, tag.split("-")[0]]);
  const language = tags.map((tag) => offered.get(tag.toLowerCase())).find(Boolean) ?? "en";
  try {
    if (language !== "en") await load(language);
    if (needsLaterWords) await loadLater(language);
  } catch (error) {
    return error instanceof Outdated ? "outdated" : "failed";
  }
  translated = known[language];
  document.documentElement.lang = language;
  return "loaded";
}

/**
 * The words for a dotted key, with each `{blank}` filled in. A `count` picks the plural form.
 * @param {string} key
 * @param {Record<string, string | number>} [blanks]
 */
export function say(key, blanks = {}) {
  const words = lookUp(key) ?? pluralOf(key, Number(blanks.count)) ?? key;
  return words.replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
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
export function characterName(character) {
  if (character === undefined) return "";
  return theme?.[character].name ?? say(`characters.${character}`);
}

/** A name as it goes into the reader's sentences. @param {Omit<Participant, "bot"> & {bot?: string | boolean, deleted?: boolean}} [player] */
export function playerName({ name = "", bot, generated, deleted } = {}) {
  const level = lookUp(`bots.${bot}`);
  // A party numbers its second bot of a level.
  if (level) return level + (name.match(/ \d+$/)?.[0] ?? "");
  if (deleted || !name) return say("deleted");
  // Isolated, or it would turn the numbers and signs beside it around.
  const typed = RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
  const shown = (generated && generatedName(name)) || typed;
  return bot ? say("declared_bot", { name: shown }) : shown;
}

/** The server makes names up in English, of an adjective and an animal. @param {string} name */
function generatedName(name) {
  const [, first, second] = name.match(/^(\w+) (\w+)$/) ?? [];
  const key = [...translated.keys()].find(
    (each) => each.startsWith("names.animals.") && each.endsWith(`.${second}`),
  );
  const gender = key?.split(".")[2];
  const adjective = lookUp(`names.adjectives.${gender}.${first}`);
  return key && adjective && say("names.pattern", { adjective, animal: say(key) });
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

/** A claimed win is an ending of its own to a reader. @param {Outcome & {cause?: string}} result */
export function endingOf({ reason, cause }) {
  return reason === "timeout" && cause === "absent" ? cause : reason;
}

/** @param {Outcome} result */
export function endingName(result) {
  return say(keyOr(`endings.${endingOf(result)}`, "reasons.other"));
}

/** @param {{mode?: string, turn_seconds?: number | string, turn_days?: number}} terms */
export function rulesName({ mode, turn_seconds: seconds, turn_days: count }) {
  const pace = count ? say("rules.slow", { count }) : seconds && say("rules.turn", { seconds });
  return dotted(lookUp(`rules.${mode}`) ?? mode, pace);
}

/** What is left of a slow turn. @param {number} seconds */
export function timeLeftName(seconds) {
  const minutes = Math.ceil(seconds / 60);
  const [count, hours] = [Math.floor(minutes / 1440), Math.floor(minutes / 60) % 24];
  if (minutes < 60) return say("left.minutes", { minutes });
  const parts = [count && say("left.days", { count }), hours && say("left.hours", { hours })];
  return parts.filter(Boolean).join(" ");
}

/** Whether nobody in the view is "you": for a watcher, and for two who share a reveal. @param {View} view */
export function isNeutral({ watching, shared, result }) {
  return Boolean(watching || (shared && result));
}

/** The one on `seat` first. @param {number[] | undefined} score @param {number} seat */
export function scoreName(score, seat) {
  return score && `${score[seat]}–${score[1 - seat]}`;
}

/** A score that says whose each figure is. @param {View} view @param {number[]} score */
export function pointsName(view, score) {
  const { players, seat } = view;
  const own = isNeutral(view) ? playerName(players[seat]) : say("you");
  const theirs = playerName(players[1 - seat]);
  return dotted(`${own}\u00a0${score[seat]}`, `${theirs}\u00a0${score[1 - seat]}`);
}

/** The games won, for under the opponent's name. @param {View} view */
export function seriesName(view) {
  const { series, seat } = view;
  // A party keeps its own score.
  if (!series || view.party) return undefined;
  const lead = series[seat] - series[1 - seat];
  const standing = lead < 0 ? "leads" : !lead ? "level" : isNeutral(view) ? "trails" : "you_lead";
  const first = standing === "you_lead" ? seat : 1 - seat;
  return say(`series.${standing}`, { score: `${scoreName(series, first)}` });
}

/** The page's language, with the reader's region, which says whether a day or a month comes first. */
export function localeName() {
  const { lang } = document.documentElement;
  return navigator.languages.find((tag) => tag.split("-")[0] === lang) ?? lang;
}

/** A day and a time. @param {number} time */
export function timeName(time) {
  return new Date(time).toLocaleString(localeName(), { dateStyle: "medium", timeStyle: "short" });
}

/** Whichever of these there are, in one line. @param {unknown[]} facts */
export function dotted(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/** @param {string} key */
function lookUp(key) {
  return translated.get(key) ?? english.get(key);
}

/** @param {string} key @param {number} count */
function pluralOf(key, count) {
  const inOwn = translated.has(`${key}.other`);
  const form = new Intl.PluralRules(inOwn ? document.documentElement.lang : "en").select(count);
  const words = inOwn ? translated : english;
  return words.get(`${key}.${form}`) ?? words.get(`${key}.other`);
}

/** @param {object} section @returns {Map<string, string>} */
function flatten(section, prefix = "") {
  return new Map(
    Object.entries(section).flatMap(([key, value]) =>
      typeof value === "string" ? [[prefix + key, value]] : [...flatten(value, `${prefix}${key}.`)],
    ),
  );
}
