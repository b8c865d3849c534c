import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { player, table, until } from "./support.js";

async function nextWith(lists, wanted) {
  while (true) {
    const { value } = await lists.next();
    if (wanted(value)) return value;
  }
}

test("my games follow another device, outlive the link, and stop when unread", async (t) => {
  const { client, tap } = player(t);
  const lists = client.games();
  assert.deepEqual((await lists.next()).value, []);
  const room = await player(t, { token: client.token }).client.create({ starter: "host" });
  await nextWith(lists, (games) => games[0]?.room === room.code);
  tap.cut(1012);
  await player(t, { name: "Jan" }).client.join(room.code);
  const [game] = await nextWith(lists, (games) => games[0].opponent);
  assert.deepEqual([game.opponent.name, game.turn], ["Jan", 0]);
  await room.resign();
  await nextWith(lists, (games) => games.length === 0);
  await lists.return();
  await client.profile();
  assert.equal(tap.requests("games").at(-1).follow, false);
});

test("peeking takes no seat", async (t) => {
  const room = await player(t, { name: "Ola" }).client.create({ starter: "guest" });
  const { client } = player(t);
  const open = { room: room.code, state: "open", host: "Ola", mode: "classic", starter: "guest" };
  assert.deepEqual(await client.peek(room.code), open);
  await player(t).client.join(room.code);
  assert.deepEqual(await client.peek(room.code), { room: room.code, state: "full" });
});

for (const code of ["unknown_type", "not_yet"]) {
  test(`each newer call rejects with ${code}, and the game goes on`, async (t) => {
    const { client, room, tap } = (await table(t)).host;
    tap.answers = ({ type }) => !["push", "ping"].includes(type) && { type: "error", code };
    const calls = [client.games().next(), client.peek(room.code), client.setPicture(1)];
    calls.push(client.newCard(), client.devices(), client.signOut("x"));
    calls.push(room.claim(), room.unshare(), room.decline("rematch"));
    await Promise.all(calls.map((call) => assert.rejects(call, { code })));
    await room.push({ hole: "a1" });
    assert.deepEqual([room.view.ply, tap.sockets.length], [1, 1]);
  });
}

test("a stranger who has left is claimed against, once the view's time has come", async (t) => {
  const { host, guest } = await table(t, { listed: true, turn_seconds: 600 });
  await assert.rejects(guest.room.claim(), { code: "not_absent" });
  await host.room.leave();
  await until(guest.room, (view) => view.claim_at);
  while (guest.client.now() <= guest.room.view.claim_at) await setTimeout(50);
  await guest.room.claim();
  const { reason, cause, by } = guest.room.view.result;
  assert.deepEqual([reason, cause, by], ["aborted", "absent", 0]);
});
