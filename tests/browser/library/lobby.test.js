import assert from "node:assert/strict";
import { getEventListeners, once } from "node:events";
import { test } from "node:test";
import { online, player, pushAnything, table, until } from "./support.js";

/** Make the two pushes after which a game counts, and have the first room's player resign. */
async function concede(loser, winner) {
  await Promise.all([pushAnything(loser), pushAnything(winner)]);
  await loser.resign();
  await until(winner, (view) => view.phase === "over");
}

async function lobbyWhere(client, holds) {
  for await (const lobby of client.lobby()) if (holds(lobby)) return lobby;
}

test("a ticket is renewed after a reconnect, and every connection hears of the pairing", async (t) => {
  const [first, second] = [player(t, { bot: true }), player(t, { bot: true })];
  const pairing = first.client.quickMatch({ mode: "points" });
  const { pools } = await lobbyWhere(second.client, ({ pools }) => pools.length);
  assert.deepEqual(pools, [{ mode: "points", turn_seconds: 30, people: 0, bots: 1 }]);
  const twin = player(t, { token: first.client.token }).client;
  await online(twin);
  const heard = once(twin, "paired");
  first.tap.cut(1012);

  const [room, other] = await Promise.all([pairing, second.client.quickMatch({ mode: "points" })]);
  assert.equal(room.code, other.code);
  assert.equal((await heard)[0].detail.code, room.code);
  assert.equal(await first.client.quickMatch(), room, "already playing");
});

test("aborting withdraws the ticket, and one that was never sent stays unsent", async (t) => {
  const { client, tap } = player(t);
  const [early, late] = [new AbortController(), new AbortController()];
  const unsent = client.quickMatch({ signal: early.signal });
  early.abort();
  await assert.rejects(unsent, { name: "AbortError" });
  const sent = client.quickMatch({ signal: late.signal });
  await lobbyWhere(client, ({ pools }) => pools.length);
  late.abort();
  await assert.rejects(sent, { name: "AbortError" });
  await lobbyWhere(client, ({ pools }) => !pools.length);
  assert.equal(tap.requests("queue").length, 1);
});

test("a ticket that another tab took away is renewed on waking", async (t) => {
  const { client, tap } = player(t);
  // As on a 0.1.0 server. A client that is told queues again, perhaps before the lobby shows a gap.
  tap.loses = ({ type }) => type === "unqueued";
  const stop = new AbortController();
  const waiting = client.quickMatch({ signal: stop.signal });
  await lobbyWhere(client, ({ pools }) => pools.length);
  const twin = player(t, { token: client.token }).client;
  twin.quickMatch().catch(() => {});
  await twin.profile();
  twin.close();
  await lobbyWhere(client, ({ pools }) => !pools.length);

  client.wake();

  await lobbyWhere(client, ({ pools }) => pools.length);
  stop.abort();
  await assert.rejects(waiting, { name: "AbortError" });
  await client.profile();
});

for (const when of ["before the ok", "with the ok", "later"]) {
  test(`a search that is told unqueued ${when} queues again`, async (t) => {
    const { client, tap } = player(t);
    await online(client);
    // The first `queue` never reaches the server, so only a second can be paired.
    tap.swallows = (request) => request === tap.requests("queue")[0];
    const waiting = client.quickMatch({ mode: "points" });
    const [ok, unqueued] = [{ type: "ok", re: tap.requests("queue")[0].id }, { type: "unqueued" }];
    tap.inject(when === "before the ok" ? unqueued : ok);
    if (when === "later") await client.profile();
    tap.inject(when === "before the ok" ? ok : unqueued);

    const other = await player(t).client.quickMatch({ mode: "points" });
    assert.equal((await waiting).code, other.code);
    assert.equal(tap.requests("queue").length, 2);
  });
}

test("unqueued means nothing outside a search", async (t) => {
  const { client, tap } = player(t);
  await online(client);
  tap.inject({ type: "unqueued" });
  await Promise.all([client.quickMatch(), player(t).client.quickMatch()]);
  tap.inject({ type: "unqueued" });
  await client.profile();
  assert.equal(tap.requests("queue").length, 1);
});

test("a pairing whose room is not made yet is waited for", async (t) => {
  const { client, tap } = player(t);
  const { code } = await player(t).client.create();
  tap.answers = ({ type }) => {
    if (type === "queue") return { type: "error", code: "already_playing", room: code };
    if (tap.requests("join").length === 1) return { type: "error", code: "no_such_room" };
  };
  assert.equal((await client.quickMatch()).code, code);
});

test("the lobby is followed across a reconnect, until its reader stops", async (t) => {
  const [host, { client, tap }] = [player(t), player(t)];
  const listed = lobbyWhere(client, ({ tables }) => tables.length);
  await once(tap, "lobby");
  tap.cut(1012);
  const room = await host.client.create({ listed: true });
  assert.equal((await listed).tables[0].room, room.code);
  await client.profile();
  assert.equal(tap.requests("lobby").at(-1).follow, false);
});

test("a signal that outlives a request is left with no listener", async (t) => {
  const { signal } = new AbortController();
  for await (const lobby of player(t).client.lobby({ signal })) {
    assert.deepEqual(Object.keys(lobby), ["tables", "pools", "bots"]);
    break;
  }
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("a watcher resumes by its key, and has no unfinished room", async (t) => {
  const { host } = await table(t);
  const { client, tap } = player(t);
  const room = await client.watch(host.room.view.watch_key);
  tap.cut(1012);
  await pushAnything(host.room);
  await until(room, (view) => view.ply === 1);
  assert.deepEqual([tap.requests("join"), client.unfinished], [[], []]);
});

test("a rematch gives both the next room, and the game is in the history", async (t) => {
  const { host, guest } = await table(t);
  await concede(host.room, guest.room);
  const [next, same] = await Promise.all([host.room.rematch(), guest.room.rematch()]);
  assert.deepEqual([next.code, next.view.series], [same.code, [0, 1]]);
  const { game, round } = await host.client.replay(host.room.view.replay_key);
  assert.deepEqual([game.result.winner, round.steps.length], [1, 3]);
  let games = [];
  while (!games.length) games = await Array.fromAsync(host.client.history());
  assert.equal(games[0].key, host.room.view.replay_key);
});

test("a transfer code works once, and is not sent again on reconnecting", async (t) => {
  const { client } = player(t);
  await client.rename("Ola");
  const { code } = await client.transfer();
  const moved = player(t, { transfer: code });
  await online(moved.client);
  moved.tap.cut(1012);
  assert.deepEqual(await moved.client.profile(), client.player);
  await assert.rejects(player(t, { transfer: code }).client.profile(), { code: "bad_token" });

  await client.forget();
  assert.equal(client.error.code, "closed");
  assert.notEqual((await player(t, { token: client.token }).client.profile()).name, "Ola");
});
