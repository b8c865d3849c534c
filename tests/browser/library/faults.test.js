import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { online, player, pushAnything, restart, table, until } from "./support.js";

/** Hold the clock, and return a measure of how long it takes until something holds. */
function stopwatch(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  return (holds) => {
    let ms = 0;
    for (t.mock.timers.tick(0); !holds() && ms < 60_000; ms++) t.mock.timers.tick(1);
    return ms;
  };
}

test("a create whose reply was lost makes one room", async (t) => {
  const { client, tap } = player(t);
  tap.loseReplyTo("create");
  const room = await client.create();
  assert.equal(tap.requests("create").length, 2);
  assert.deepEqual(client.unfinished, [room.code]);
});

test("a push whose reply was lost is made once", async (t) => {
  const { host } = await table(t);
  host.tap.loseReplyTo("push");
  await host.room.push({ hole: "a1" });
  const types = host.tap.sent.map(({ type }) => type).filter((type) => type !== "ping");
  assert.deepEqual(types.slice(-4), ["push", "hello", "join", "push"]);
  assert.equal(host.room.view.ply, 1);
});

test("a call names its ply, so that a repeat can't call a later line", async (t) => {
  const { host } = await table(t);
  await pushAnything(host.room);
  await assert.rejects(host.room.match(), { code: "no_line" });
  assert.equal(host.tap.requests("match")[0].ply, 1);
});

for (const code of ["unavailable", "rate_limited"]) {
  test(`after ${code}, a request is repeated before the next one goes`, async (t) => {
    const { host } = await table(t);
    const refusals = [{ type: "error", code, retry_ms: code === "rate_limited" ? 5 : undefined }];
    host.tap.answers = ({ type }) => type === "push" && refusals.pop();
    await Promise.all([host.room.push({ hole: "a1" }), host.room.resign()]);
    assert.deepEqual(host.room.view.result.pushes, [{ seat: 0, hole: "a1" }]);
  });
}

test("not_yet rejects a request, which is not repeated", async (t) => {
  const { client, tap } = player(t);
  await online(client);
  tap.answers = () => ({ type: "error", code: "not_yet", room: "222222" });
  await assert.rejects(client.create(), { code: "not_yet" });
  await assert.rejects(client.quickMatch(), { code: "not_yet" });
  assert.deepEqual(
    tap.sent.map(({ type }) => type).filter((type) => type !== "ping"),
    ["hello", "create", "queue"],
  );
});

test("a retry waits for retry_ms", async (t) => {
  const time = stopwatch(t);
  const { host } = await table(t);
  const refusals = [{ type: "error", code: "rate_limited", retry_ms: 1234 }];
  host.tap.answers = () => refusals.pop();
  const pushed = host.room.push({ hole: "a1" });
  await Promise.resolve();
  assert.equal(
    time(() => host.tap.requests("push").length === 2),
    1234,
  );
  await pushed;
});

test("a gap in seq brings a fresh view, and no patch lands on the old one", async (t) => {
  const { host, guest } = await table(t);
  host.tap.loses = ({ patch }) => patch?.ply === 2;
  await pushAnything(host.room);
  await pushAnything(guest.room);
  const changed = once(host.room, "change");
  await guest.room.resign();
  assert.equal((await changed)[0].detail, "room");
  assert.deepEqual([host.room.view.ply, host.room.view.phase], [2, "over"]);
});

test("a name is sent until a hello succeeds, and never after", async (t) => {
  const { client, tap } = player(t, { token: "forgotten", name: "Ola" });
  await online(client);
  tap.cut(1012);
  await online(client);
  assert.deepEqual(
    tap.requests("hello").map(({ token, name }) => [token, name]),
    [
      ["forgotten", "Ola"],
      [undefined, "Ola"],
      [client.token, undefined],
    ],
  );
  assert.equal(client.player.name, "Ola");
});

test("a player whom the server forgot does not take their own room's free seat", async (t) => {
  const { client, tap } = player(t);
  const room = await client.create();
  tap.answers = ({ token }) => token && { type: "error", code: "bad_token" };
  tap.cut(1012);
  assert.equal((await once(room, "gone"))[0].detail.code, "bad_token");
  await online(client);
  assert.deepEqual(tap.requests("join"), []);
});

test("a room that expired while the link was down is gone", async (t) => {
  const { client, tap } = player(t);
  const room = await client.create();
  tap.answers = ({ type }) => type === "join" && { type: "error", code: "no_such_room" };
  tap.cut(1012);
  assert.equal((await once(room, "gone"))[0].detail.code, "no_such_room");
});

test("a hello that can never succeed stops the client", async (t) => {
  const { client, tap } = player(t);
  tap.answers = () => ({ type: "error", code: "unsupported_protocol" });
  await assert.rejects(client.create(), { code: "unsupported_protocol" });
  client.wake();
  assert.equal(tap.sockets.length, 1);
});

test("pauses double up to a limit, with jitter, and 1012 has none", async (t) => {
  const time = stopwatch(t);
  const { client, tap } = player(t);
  const pauseAfter = (code) => {
    const { length } = tap.sockets;
    tap.cut(code);
    return time(() => tap.sockets.length > length);
  };
  const random = t.mock.method(Math, "random", () => 1);
  const pauses = Array.from({ length: 7 }, () => pauseAfter(1006));
  assert.deepEqual(pauses, [250, 500, 1000, 2000, 4000, 8000, 8000]);
  random.mock.mockImplementation(() => 0);
  assert.equal(pauseAfter(1006), 4000);
  await online(client);
  assert.deepEqual([pauseAfter(1012), pauseAfter(1012)], [0, 250]);
  await online(client);
  assert.equal(pauseAfter(1013), 1000);
  tap.cut();
  client.wake();
  assert.equal(tap.sockets.at(-1).readyState, WebSocket.CONNECTING);
});

test("a quiet link is pinged, and dropped if it stays quiet", async (t) => {
  const time = stopwatch(t);
  const { client, tap } = player(t);
  await online(client);
  assert.equal(
    time(() => tap.requests("ping").length === 1),
    15_000,
  );
  await once(tap, "pong");
  await new Promise(setImmediate);
  tap.loses = () => true;
  assert.equal(
    time(() => !client.online),
    20_000,
  );
});

test("a request into a dead link is noticed sooner, and still arrives", async (t) => {
  const time = stopwatch(t);
  const { host } = await table(t);
  host.tap.loses = () => true;
  const pushed = host.room.push({ hole: "a1" });
  assert.equal(
    time(() => !host.client.online),
    7000,
  );
  host.tap.loses = () => false;
  host.client.wake();
  await pushed;
  assert.equal(host.room.view.ply, 1);
});

for (const how of ["kill", "stop"]) {
  test(`a game goes on after a ${how} of the server`, async (t) => {
    const { host, guest } = await table(t);
    await pushAnything(host.room);
    const dropped = once(guest.client, "status");
    const restarted = restart(how);
    await dropped;
    await Promise.all([pushAnything(guest.room), restarted]);
    await until(host.room, (view) => view.ply === 2);
    assert.equal(host.room.view.hand.length, 3);
  });
}

test("sockets that never open are counted, and one that opens is not", async (t) => {
  const { client, tap } = player(t);
  for (let failure = 0; failure < 3; failure++) {
    tap.cut();
    client.wake();
  }
  assert.equal(client.failedConnects, 3);
  await online(client);
  tap.cut();
  assert.equal(client.failedConnects, 0);
});
