// The one state. Everything on the page is drawn from it, and only `update` changes it.

import { recall, remember } from "./storage.js";
import { say } from "./words.js";

/** @import { Lobby, PastGame, Player, Push, Ranked, View as SeatView } from "../library/types.js" */
/** @import { Device, Friends, Invitation, Round, SavedGame } from "../library/types.js" */
/** @import { Anchor, Career, Mode, PartyResults, PartyView } from "../library/types.js" */
/** @import { Starter, PartySummary } from "../library/types.js" */
/** @import { Confirmation } from "./ui/dialogs.js" */
/** @import { Game } from "./game/games.js" */
/** @import { SavedPlayer } from "./players/roster.js" */
/** @import { Verdict } from "./game/rounds.js" */

/**
 * @typedef {object} Sharing What a game for two on this device adds to a view.
 * @property {boolean} [shared]
 * @property {boolean} [covered] The view has nothing of either side, until its `seat` taps.
 */

/** @typedef {SeatView & Sharing} View */

/**
 * @typedef {object} Choices What this browser remembers of its player.
 * @property {boolean} sound
 * @property {boolean} helper Mark the best line.
 * @property {boolean} beginner No game has been played to a line yet, so the guide shows.
 * @property {Starter} starter Who starts against a friend.
 * @property {Mode} mode
 * @property {string} timer Seconds for a turn against a friend, days as in `3d`, or nothing.
 * @property {boolean} reactions Show the other player's.
 * @property {string} pace Seconds for a turn against a stranger.
 * @property {boolean} bots A declared bot will do in a quick match.
 * @property {string} ladder The leaderboard to show.
 * @property {"rounds" | "arena"} format Of a party to host.
 * @property {string} rounds
 * @property {string} roundMinutes
 * @property {string} arenaMinutes
 * @property {string} partyPace Seconds for a turn in that party.
 * @property {string} [language] Absent while the browser's own is wanted.
 */

/**
 * @typedef {object} Scene How far the reveal has got.
 * @property {"line" | "cards" | "steal" | "verdict"} beat
 * @property {number} cards How many have been turned.
 * @property {boolean} turned The board shows the other player's side.
 */

/**
 * @typedef {object} State
 * @property {Choices} choices
 * @property {boolean} offline The connection has failed, and has not come back yet.
 * @property {boolean} [storeFull] A request waits for the server's store to have room.
 * @property {boolean} [socketBlocked] The server answers, but no WebSocket reaches it.
 * @property {number} now The server's clock, as often as a countdown needs it.
 * @property {Game[]} [games] The unfinished ones.
 * @property {SavedPlayer & {cause?: unknown}} [lost] This browser's player, while the server refuses their token.
 * @property {SavedPlayer} [returned] An earlier player, whose token the server knows again.
 * @property {string} [page] The screen that the address names, as in `#/join`.
 * @property {string} [dialog] The id of the dialog that is open.
 * @property {Confirmation} [confirmation] What the dialog `confirm` asks.
 * @property {boolean} [entering] A room is being made, joined or cancelled.
 * @property {string} [problem] The error code that keeps the player out of a room.
 * @property {string} [code] The room on show.
 * @property {View} [view] Its view, which trails the library's while a bot seems to think.
 * @property {boolean} [sealHolds] Once there is a result, unless the seal came too late to prove it.
 * @property {Scene} [scene] Once there is a result.
 * @property {boolean} [timed] The room on show has a turn timer of seconds.
 * @property {Verdict} [verdict] Of the last round, in a game for points.
 * @property {number} [face] The face picked from the hand.
 * @property {Push} [pushing] A push that the view does not show yet.
 * @property {boolean} [calling] A call that the view does not show yet.
 * @property {number} [deadline] Of the view, of a hold on pairing, or of a transfer code.
 * @property {number} [secondsLeft] Until then.
 * @property {Player} [player]
 * @property {number} [picking] A picture that `player` does not have yet.
 * @property {Invitation} [invitation] A free seat that the player is looking at.
 * @property {string} [wrongCode] The error that the typed code led to.
 * @property {{transfer?: string, card?: string}} [arrival] A code that would make this another player.
 * @property {string} [paired] The address of a game that has begun while another is on show.
 * @property {Lobby} [lobby]
 * @property {"a while" | "long"} [waited] In the queue.
 * @property {Record<string, Ranked[]>} [leaders] By ladder.
 * @property {Anchor[]} [anchors]
 * @property {Career} [career]
 * @property {PastGame[]} [pastGames] The history so far.
 * @property {boolean} [moreGames]
 * @property {string} [replayKey]
 * @property {{game: SavedGame, rounds: Round[], seat?: number}} [replay] `seat` is the player's.
 * @property {number} [step] Of the replay, counted through all its rounds.
 * @property {View} [finished] The view of the replay's room, if the player has come from there.
 * @property {{code: string, used?: boolean}} [transfer] For another device.
 * @property {string} [card] The code of a player card that has just been made.
 * @property {Device[]} [devices]
 * @property {Friends} [friends]
 * @property {number} [newPicture] For the player who is being added.
 * @property {string} [naming] The token of a saved player whom that dialog names instead.
 * @property {Record<string, string>} [awaited] By token, the words for a game that waits for that player.
 * @property {{reaction: string, own: boolean}} [reaction] The one on show.
 * @property {string} [partyKey] What the address names: a party's code, or the key to its results.
 * @property {PartyView} [party]
 * @property {PartySummary[]} [parties]
 * @property {PartyResults} [results]
 * @property {number} [listedGames] How many of the results' games are on show.
 * @property {boolean} [printing] Every player's certificate is drawn.
 * @property {string} [chosen] The player that a dialog or a certificate is about.
 * @property {{key: string}} [notice] The words that answer the last tap. Each tap makes a new one.
 */

/** @typedef {(state: State, before: State) => void} Listener */

const NOTICE_MS = 4000;
const MS_TO_READ_A_LETTER = 70;
const FIRST_CHOICES = { sound: true, helper: false, beginner: true, reactions: true };
const FIRST_RULES = {
  starter: "toss",
  mode: "classic",
  timer: "",
  pace: "30",
  bots: false,
  ladder: "people",
  format: "rounds",
  rounds: "3",
  roundMinutes: "10",
  arenaMinutes: "20",
  partyPace: "60",
};

/** @type {Readonly<State>} */
export let state = {
  choices: { ...FIRST_CHOICES, ...FIRST_RULES, ...recall("choices") },
  offline: false,
  now: 0,
};

/** @type {Listener[]} */
const listeners = [];

/** Listeners run in the order given here. @param {Listener} listener */
export function onUpdate(listener) {
  listeners.push(listener);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const before = state;
  state = { ...state, ...changes };
  for (const listener of listeners) listener(state, before);
}

/** Whether the game on show is the player's own, and is under way. @param {Pick<State, "view">} state */
export function isPlaying({ view }) {
  return Boolean(view?.board && view.phase !== "over" && !view.watching);
}

/** @param {Partial<Choices>} changes */
export function choose(changes) {
  // Only the changes, so as not to undo what another tab has chosen.
  remember("choices", { ...recall("choices"), ...changes });
  update({ choices: { ...state.choices, ...changes } });
}

/** Show these words for a moment. @param {string} key */
export function showNotice(key) {
  const notice = { key };
  update({ notice });
  const ms = Math.max(NOTICE_MS, say(key).length * MS_TO_READ_A_LETTER);
  setTimeout(() => state.notice === notice && update({ notice: undefined }), ms);
}
