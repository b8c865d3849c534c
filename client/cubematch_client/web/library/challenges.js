// Being listed in the lobby as a bot that takes challenges, whatever happens to the connection.

/** @import { Client } from "./client.js" */
/** @import { Ask } from "./requests.js" */
/** @import { LiveGame } from "./types.js" */

/**
 * @param {Client} client
 * @param {Ask} ask
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<LiveGame, void>}
 */
export async function* takeChallenges(client, ask, signal) {
  const take = { type: "take_challenges" };
  const [done, refused] = [new AbortController(), new AbortController()];
  const stopped = AbortSignal.any([refused.signal, signal ?? done.signal]);
  const renew = () => client.online && ask(take, stopped).catch((error) => refused.abort(error));
  try {
    await ask(take, signal);
    client.addEventListener("status", renew, done);
    /** @type {string[]} */
    let given = [];
    for await (const games of client.games({ signal: stopped })) {
      const invited = games.filter((game) => game.invited);
      yield* invited.filter(({ room }) => !given.includes(room));
      given = invited.map(({ room }) => room);
    }
  } finally {
    done.abort();
    ask({ ...take, stop: true }).catch(() => {});
  }
}
