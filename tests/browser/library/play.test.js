import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { sha256 } from "../../../client/cubematch_client/web/library/sha256.js";
import { legalMoves, online, player, pushAnything, sealHolds, table, until } from "./support.js";

test("a loop over a room plays a house bot to the end", async (t) => {
  const { client } = player(t);
  const room = await client.create({ bot: "medium" });
  assert.deepEqual(client.unfinished, [room.code]);
  for await (const view of room) {
    const [push] = legalMoves(view);
    if (view.line) await room.match();
    else if (push) await room.push(push);
  }
  assert.equal(room.view.result.pushes.length, room.view.ply);
  assert.ok(sealHolds(room.seal, room.view.result));
  assert.deepEqual(client.unfinished, []);
});

test("patches build the view that a fresh join gets, and leave old views alone", async (t) => {
  const { host, guest } = await table(t);
  const dealt = host.room.view;
  for (const { room } of [host, guest, host]) await pushAnything(room);
  const fresh = await player(t, { token: host.client.token }).client.join(host.room.code);
  assert.deepEqual(host.room.view, fresh.view);
  assert.equal(Object.keys(dealt.board).length, 25);
});

test("the pushes on offer leave out the closed hole, and the empty one but for its fill", () => {
  const hand = [
    [0, 1],
    [2, 3],
    [4, 5],
  ];
  const board = { a1: 7, b1: 8 };
  const view = { phase: "playing", seat: 0, turn: 0, hand, board, last: "a1" };
  const inB1 = hand.flat().map((face) => ({ hole: "b1", face }));
  assert.deepEqual(legalMoves(view), inB1);
  assert.deepEqual(legalMoves({ ...view, fill: [3] })[6], { hole: "c1", face: 3 });
  for (const idle of [{ turn: 1 }, { watching: true }, { phase: "dancing" }]) {
    assert.deepEqual(legalMoves({ ...view, ...idle }), []);
  }
});

test("a refusal rejects with its code, and later requests go on", async (t) => {
  const { host } = await table(t);
  await assert.rejects(host.room.push({ hole: "c3" }), { name: "Refused", code: "opening_hole" });
  await assert.rejects(host.client.join("nope"), { code: "no_such_room" });
  await assert.rejects(host.client.join("x".repeat(5000)), { code: "bad_message" });
  await host.room.push({ hole: "a1" });
  assert.equal(host.room.view.ply, 1);
  assert.equal(host.tap.sockets.length, 1);
});

test("unknown types, fields, events and phases pass by", async (t) => {
  const { client, tap } = player(t);
  const room = await client.create();
  for (const odd of [{ type: "fireworks", room: room.code, seq: 9 }, null, 7, []]) tap.inject(odd);
  const view = { ...room.view, phase: "dancing" };
  tap.inject({ type: "room", room: room.code, seq: 40, view, extra: 1 });
  tap.inject({ type: "diff", room: room.code, seq: 41, event: "twirl", patch: { hat: { a: 1 } } });
  assert.deepEqual(room.view, { ...view, hat: { a: 1 } });
  assert.ok(Math.abs(client.now() - Date.now()) < 60_000);
  assert.deepEqual(tap.requests("join"), []);
});

test("an unasked room is announced once", async (t) => {
  const { client, tap } = player(t);
  await online(client);
  const announced = [];
  client.addEventListener("paired", ({ detail }) => announced.push(detail));
  for (const ply of [1, 2]) tap.inject({ type: "room", room: "AAAAAA", seq: 0, view: { ply } });
  assert.deepEqual(
    announced.map(({ code, view }) => [code, view.ply]),
    [["AAAAAA", 2]],
  );
});

test("an error that names a room ends it, unless it is a reply", async (t) => {
  const { client, tap } = player(t);
  const room = await client.create();
  tap.inject({ type: "error", re: "other", code: "already_playing", room: room.code });
  assert.deepEqual(client.unfinished, [room.code]);
  const loop = Array.fromAsync(room);
  tap.inject({ type: "error", code: "no_such_room", room: room.code });
  await assert.rejects(loop, { code: "no_such_room" });
  assert.deepEqual(client.unfinished, []);
});

test("a room that was left is not joined again, and keeps its seat", async (t) => {
  const { host, guest } = await table(t);
  await host.room.leave();
  await until(guest.room, (view) => !view.players[0].online);
  host.tap.cut(1012);
  assert.equal((await host.client.join(host.room.code)).view.seat, 0);
  assert.equal(host.tap.requests("join").length, 1);
});

test("closing rejects what is waiting, and what comes later", async (t) => {
  const { client } = player(t);
  const waiting = client.create();
  client.close();
  await assert.rejects(waiting, { code: "closed" });
  await assert.rejects(client.create(), { code: "closed" });
});

test("the countdown is right on a clock that is an hour off", async (t) => {
  const trueNow = Date.now;
  t.mock.method(Date, "now", () => trueNow() + 3_600_000);
  const { host } = await table(t, { turn_seconds: 600 });
  assert.equal(Math.round((host.room.view.deadline - host.client.now()) / 100_000), 6);
});

test("the seal catches other cards, another deal, and a seal swapped in mid-game", async (t) => {
  const { host } = await table(t);
  const { code, seal } = host.room;
  await host.room.resign();
  const { result } = host.room.view;
  assert.ok(sealHolds(seal, result));
  assert.ok(!sealHolds(seal, { ...result, cards: result.cards.toReversed() }));
  assert.ok(!sealHolds(seal, { reason: "match" }));
  const deal = `${result.deal} `;
  const changed = once(host.room, "change");
  host.tap.inject({ type: "room", room: code, view: { ...host.room.view, seal: sha256(deal) } });
  await changed;
  assert.ok(!sealHolds(host.room.seal, { ...result, deal }));
});

test("in a game for points, only a new round brings a new seal", async (t) => {
  const { host, guest } = await table(t, { mode: "points" });
  await Promise.all([pushAnything(host.room), pushAnything(guest.room)]);
  await until(host.room, (view) => view.ply === 2);
  const { code, seal, view } = host.room;
  const sealAfter = (changes) => {
    host.tap.inject({ type: "room", room: code, view: { ...view, ...changes } });
    return host.room.seal;
  };
  assert.equal(sealAfter({ seal: "in mid-round" }), seal);
  assert.equal(
    sealAfter({ seal: "at the end", phase: "between", result: { pushes: [1, 2] } }),
    seal,
  );
  assert.equal(sealAfter({ seal: "too soon", phase: "opening", round: 1 }), seal);
  assert.equal(sealAfter({ seal: "next", phase: "opening", round: 2, ply: 9 }), "next");
  assert.equal(sealAfter({ seal: "missed", round: 3, ply: 30, result: { pushes: [1] } }), "missed");
});

test("a client leaves its oldest finished rooms, and rejoins its newest first", async (t) => {
  const { client, tap } = player(t);
  for (let game = 0; game < 12; game++) await (await client.create()).resign();
  const live = await client.create();
  await client.profile();
  tap.cut(1012);
  await client.profile();
  assert.deepEqual([tap.requests("join").length, tap.requests("join")[0].room], [9, live.code]);
});

test("SHA-256 agrees with Node's at every length of padding", () => {
  for (let length = 0; length < 200; length++) {
    const text = `${"x".repeat(length)}${length % 3 ? "" : "żółw🐢"}`;
    assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
  }
});
