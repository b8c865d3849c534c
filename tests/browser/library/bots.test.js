import assert from "node:assert/strict";
import { test } from "node:test";
import { online, player, pushAnything, restart, until } from "./support.js";

async function listed(client, bot, wanted = true) {
  for await (const { bots } of client.lobby()) {
    if (bots.some(({ id }) => id === bot.player.id) === wanted) return;
  }
}

test("a bot gets each challenge once, and is listed for as long as its loop runs", async (t) => {
  const [{ client: bot }, ola, jan] = [player(t, { bot: true }), player(t), player(t)];
  await online(bot);
  const challenges = bot.challenges();
  const first = challenges.next();
  await listed(ola.client, bot);
  const hers = await ola.client.create({ opponent: bot.player.id });
  assert.equal((await first).value.room, hers.code);

  await restart("stop");
  await bot.profile();
  await listed(jan.client, bot);
  const his = await jan.client.create({ opponent: bot.player.id });
  assert.equal((await challenges.next()).value.room, his.code);
  await bot.join(his.code);
  await until(his, ({ phase }) => phase === "opening");

  await challenges.return();
  await listed(jan.client, bot, false);
});

test("a person can't take challenges, and aborting ends a bot's wait", async (t) => {
  await assert.rejects(player(t).client.challenges().next(), { code: "bad_message" });
  const [{ client: bot }, stop] = [player(t, { bot: true }), new AbortController()];
  await online(bot);
  const waiting = bot.challenges(stop).next();
  await listed(bot, bot);
  stop.abort();
  await assert.rejects(waiting, { name: "AbortError" });
});

test("a bot alone in the queue plays an anchor, and its career counts the game", async (t) => {
  const { client } = player(t, { bot: true });
  const room = await client.quickMatch({ house_bots: true });
  const { bot, rating } = room.view.players[1 - room.view.seat];
  assert.deepEqual(
    (await client.anchors()).find((anchor) => anchor.bot === bot),
    { bot, rating },
  );
  await pushAnything(room);
  await until(room, ({ ply }) => ply >= 2);
  await room.resign();
  const { wins, losses } = await client.career();
  assert.deepEqual([wins, losses], [0, 1]);
});
