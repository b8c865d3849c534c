// The player's unfinished games, kept current for the first screen and for the header's timer.

import { Refused } from "../../cubematch.js";
import { partnerIn } from "../players/roster.js";
import { client, isUnsupported } from "../session.js";
import { isPlaying, state, update } from "../state.js";

/** @import { Client } from "../../library/client.js" */
/** @import { LiveGame, View } from "../../library/types.js" */
/** @import { State } from "../state.js" */

/** A 0.1.0 server gives only the code. @typedef {Partial<LiveGame> & {room: string}} Game */

/** A timer that has run out stays in sight until the news of it has had time to come. */
const LATE_MS = 3000;
const REFRESH_MS = 60_000;

/** @type {{reader: Client, stop: AbortController, refused?: boolean} | undefined} */
let following;

/**
 * A list that is followed makes each push cost the server more. So a player at a table follows
 * it only if another of their games has a timer.
 * @param {State} state
 */
export function followGames({ view, code, games, paired }) {
  const playing = isPlaying({ view });
  const timed = games?.some((game) => game.room !== code && isTimed(game));
  const wanted = !client.error && (!playing || !games || timed || paired);
  // After a refusal, the next socket may reach a newer node.
  const again = following?.refused && !client.online;
  if (wanted && following?.reader === client && !again) return;
  following?.stop.abort();
  following = wanted ? { reader: client, stop: new AbortController() } : undefined;
  if (following) read(client, following.stop.signal);
}

/** In an untimed game, a page that doesn't follow the list reads it now and then. */
export function keepRefreshingGames() {
  setInterval(async () => {
    if (following || state.timed || document.hidden || !client.online) return;
    const reader = client;
    const games = await readGamesOnce(reader);
    if (games && reader === client && !following) update({ games });
  }, REFRESH_MS);
}

/** Nothing, if the server refuses. @param {Client} reader */
export async function readGamesOnce(reader) {
  try {
    for await (const games of reader.games()) return games;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
}

/** @param {Client} reader @param {AbortSignal} signal */
async function read(reader, signal) {
  try {
    for await (const games of reader.games({ signal })) update({ games, now: reader.now() });
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refused)) throw error;
    if (!isUnsupported(error) || !following) return;
    following.refused = true;
    const known = new Map(state.games?.map((game) => [game.room, game]));
    update({ games: reader.unfinished.map((room) => known.get(room) ?? { room }) });
  }
}

/** The list, with what the room on show says of itself. @param {string} room @param {View} view */
export function gamesWith(room, view) {
  const { phase, seat, turn, ply, mode, deadline, turn_seconds, turn_days, listed, players } = view;
  if (view.watching) return state.games;
  const others = state.games?.filter((game) => game.room !== room);
  // The view of a challenge doesn't name the friend.
  const opponent = players[1 - seat] ?? state.games?.find((game) => game.room === room)?.opponent;
  const terms = { mode, turn_seconds, turn_days, listed };
  const game = { room, phase, seat, turn, ply, deadline, opponent, ...terms };
  return others && (phase === "over" ? others : [game, ...others]);
}

/** A challenge waits for the player too. @param {Game} game */
export function isYourTurn({ turn, seat, invited }) {
  return Boolean(invited) || (turn !== undefined && turn === seat);
}

/**
 * A game in which someone on another device waits for the player. A challenge comes first.
 * @param {Game[] | undefined} games
 * @param {string} [token] The player's.
 */
export function awaitingPlayer(games = [], token = undefined) {
  const waiting = games.filter(
    (game) => isYourTurn(game) && !game.opponent?.bot && !partnerIn(game.room, token),
  );
  return waiting.find(({ invited }) => invited) ?? waiting[0];
}

/** Whether its turns last only seconds. A 0.1.0 server sends no `turn_seconds`. @param {Game | View} game */
export function isTimed({ turn_seconds, turn_days, deadline, phase }) {
  return Boolean(
    turn_seconds || (deadline && !turn_days && ["opening", "playing"].includes(`${phase}`)),
  );
}

/** The player's turn first, then people before bots, and otherwise as they came. @param {Game[]} games */
export function inOrder(games) {
  /** @param {Game} game */
  const rank = (game) => (isYourTurn(game) ? 0 : 2) + (game.opponent?.bot ? 1 : 0);
  return [...games].sort((a, b) => rank(a) - rank(b));
}

/** The most urgent of the games whose timer runs out of sight. @param {State} state */
export function runningElsewhere({ games = [], code, now }) {
  /** @param {Game} game */
  const urgency = (game) => (game.deadline ?? 0) - (isYourTurn(game) ? now : 0);
  return games
    .filter(({ room, deadline = 0 }) => room !== code && deadline > now - LATE_MS)
    .filter((game) => isTimed(game) && game.phase !== "waiting")
    .sort((a, b) => urgency(a) - urgency(b))[0];
}

/** Whether it is a game with a house bot in which the player has not pushed. @param {Game | View} game @param {string} [bot] */
export function isUntouched({ ply, turn, seat }, bot) {
  return Boolean(bot) && bot !== "remote" && (ply === 0 || (ply === 1 && turn === seat));
}
