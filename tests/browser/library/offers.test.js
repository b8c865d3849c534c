import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { player, table, until } from "./support.js";

async function finished(t) {
  const { host, guest } = await table(t);
  await guest.room.resign();
  await until(host.room, (view) => view.result);
  return { host, guest };
}

for (const [who, why] of Object.entries({ host: "withdrawn", guest: "declined" })) {
  test(`a waiting rematch rejects when its offer is ${why}`, async (t) => {
    const seats = await finished(t);
    const ended = assert.rejects(seats.host.room.rematch(), { code: "offer_ended" });
    await until(seats.guest.room, (view) => view.rematch);
    await seats[who].room.decline("rematch");
    await ended;
    assert.deepEqual(seats.host.room.view.rematch_ended, { seat: 0, why });
  });
}

test("an offer that lapses ends when its maker leaves", async (t) => {
  const { host, guest } = await finished(t);
  const ended = assert.rejects(host.room.rematch({ lapses: true }));
  await until(guest.room, (view) => view.rematch);
  await host.room.leave();
  await ended;
  await until(guest.room, (view) => view.rematch_ended?.why === "lapsed");
});

test("an offer whose reply comes after a gap is not taken for ended", async (t) => {
  const { host, guest } = await finished(t);
  host.tap.inject({ type: "room", room: host.room.code, seq: -5, view: host.room.view });
  const waiting = host.room.rematch();
  await until(host.room, (view) => view.rematch);
  assert.equal((await guest.room.rematch()).code, (await waiting).code);
});

test("a watcher follows a rematch only if there for it", async (t) => {
  const { host, guest } = await finished(t);
  const watch = () => player(t).client.watch(guest.room.view.watch_key);
  const following = (await watch()).watchRematch();
  const [again] = await Promise.all([host.room.rematch(), guest.room.rematch()]);
  const { code, view } = await following;
  assert.deepEqual([code, view.seat, view.watching], [again.code, 1, true]);
  assert.equal(await (await watch()).watchRematch(), null);
});

test("unsharing sends a watcher away", async (t) => {
  const { host } = await table(t);
  const key = host.room.view.watch_key;
  const gone = once(await player(t).client.watch(key), "gone");
  await host.room.unshare();
  assert.equal((await gone)[0].detail.code, "no_such_room");
  assert.notEqual(host.room.view.watch_key, key);
});
