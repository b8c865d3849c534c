import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { online, player } from "./support.js";

const HOUR = 3_600_000;

/** A client whose device has both of its clocks in the test's hands. */
async function onHeldClocks(t) {
  const device = { wall: Date.now(), monotonic: 1000 };
  t.mock.method(Date, "now", () => device.wall);
  t.mock.method(performance, "now", () => device.monotonic);
  const { client, tap } = player(t);
  await online(client);
  return { client, tap, device };
}

test("the server's clock does not move when the device's is corrected", async (t) => {
  const { client, device } = await onHeldClocks(t);
  const before = client.now();
  device.wall -= HOUR;
  device.monotonic += 500;
  assert.equal(client.now(), before + 500);
});

test("after a sleep that stopped the monotonic clock, the server is asked once", async (t) => {
  const { client, tap, device } = await onHeldClocks(t);
  const before = client.now();
  tap.answers = () => ({ type: "pong", now: before + HOUR });
  device.wall += HOUR;
  client.now();
  await Promise.resolve();
  assert.deepEqual([client.now(), tap.requests("ping").length], [before + HOUR, 1]);
});

test("a frame that lay unread through a sleep does not settle the time", async (t) => {
  const { client, tap, device } = await onHeldClocks(t);
  const before = client.now();
  device.wall += HOUR;
  tap.inject({ type: "pong", now: before });
  assert.equal(tap.requests("ping").length, 1);
  await once(tap, "pong");
});
