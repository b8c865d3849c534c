import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { player, pushAnything, table, until } from "./support.js";

async function underWay(t) {
  const { host, guest } = await table(t);
  await pushAnything(host.room);
  await pushAnything(guest.room);
  await until(host.room, (view) => view.ply === 2);
  return { host, guest };
}

async function friends(t) {
  const { host, guest } = await underWay(t);
  await guest.room.resign();
  await host.client.friends(); // Its reply waits until the result is saved.
  return { host, guest, hostId: host.client.player.id, guestId: guest.client.player.id };
}

test("a draw is declined, and a later one is agreed through a lost reply", async (t) => {
  const { host, guest } = await underWay(t);
  await assert.rejects(guest.room.acceptDraw(), { code: "no_offer" });
  await host.room.offerDraw();
  await until(guest.room, (view) => view.draw_offer === 0);
  await guest.room.decline("draw");
  assert.equal(guest.room.view.draw_offer, undefined);
  assert.equal(guest.tap.requests("decline")[0].ply, 2);
  await pushAnything(host.room);
  await host.room.offerDraw();
  await until(guest.room, (view) => view.draw_offer === 0);
  guest.tap.loseReplyTo("draw");
  await guest.room.acceptDraw();
  const { game, seat } = await guest.client.replay(guest.room.view.replay_key);
  assert.deepEqual([game.version, game.result, seat], [2, { reason: "agreed" }, 1]);
});

test("a reaction reaches the opponent, and one that is too soon is not sent again", async (t) => {
  const { host, guest } = await table(t);
  const heard = once(guest.room, "reaction");
  await host.room.react("wave");
  assert.equal((await heard)[0].detail, "wave");
  host.tap.answers = () => ({ type: "error", code: "too_soon", retry_ms: 5 });
  await assert.rejects(host.room.react("clap"), { code: "too_soon", retry_ms: 5 });
});

test("a friend is listed, blocked and removed", async (t) => {
  const { host, guest, hostId, guestId } = await friends(t);
  const lists = await host.client.friends();
  assert.deepEqual([lists.friends[0].wins, lists.blocked], [[1, 0], []]);
  await host.client.block(guestId);
  assert.equal((await host.client.friends()).blocked[0].id, guestId);
  await assert.rejects(guest.client.create({ opponent: hostId }), { code: "cannot_challenge" });
  await host.client.unblock(guestId);
  await host.client.unfriend(guestId);
  assert.deepEqual(await host.client.friends(), { friends: [], blocked: [] });
});

test("a challenge is no pairing, and is declined without a join", async (t) => {
  const { host, guest, guestId } = await friends(t);
  guest.client.addEventListener("paired", () => assert.fail("a challenge was taken for a pairing"));
  const room = await host.client.create({ opponent: guestId });
  for await (const [game] of guest.client.games()) if (game?.invited) break;
  guest.tap.inject({ type: "room", room: room.code, seq: 0, view: room.view });
  guest.tap.cut(1012);
  await guest.client.declineChallenge(room.code);
  await until(room, (view) => view.result);
  assert.deepEqual([room.view.result.cause, guest.client.unfinished], ["declined", []]);
});

test("a standing challenge keeps its terms, and a crossed one accepts it", async (t) => {
  const { host, guest, hostId, guestId } = await friends(t);
  const room = await host.client.create({ opponent: guestId, turn_days: 2 });
  assert.equal(await host.client.create({ opponent: guestId }), room);
  const { code, view } = await guest.client.create({ opponent: hostId });
  assert.deepEqual([code, view.seat, view.turn_days], [room.code, 1, 2]);
});

test("the plain room of a node that ignores a challenge or days is given up", async (t) => {
  const { client, tap } = player(t);
  tap.unknownFields = ["opponent", "turn_days"];
  for (const options of [{ opponent: "p_friend" }, { turn_days: 2, bot: "easy" }]) {
    await assert.rejects(client.create(options), { code: "not_yet" });
  }
  const { value: games } = await client.games().next();
  assert.deepEqual([games, client.unfinished, tap.requests("resign").length], [[], [], 2]);
});

test("a server that sends no notifications has no key, and takes no subscription", async (t) => {
  const { client } = player(t);
  const subscription = { endpoint: "", p256dh: "", auth: "", language: "pl" };
  await assert.rejects(client.subscribe(subscription), { code: "cannot_notify" });
  await client.unsubscribe();
  assert.equal(client.pushKey, undefined);
});
