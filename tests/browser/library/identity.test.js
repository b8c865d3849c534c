import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { player } from "./support.js";

test("with keepToken, an unknown token stops the client and makes no guest", async (t) => {
  const { client, tap } = player(t, { token: "unknown", keepToken: true });
  await assert.rejects(client.create(), { code: "bad_token" });
  assert.deepEqual([client.error.code, client.token], ["bad_token", "unknown"]);
  assert.equal(tap.requests("hello").length, 1);
});

test("a token that was refused in mid-game is kept, and works again later", async (t) => {
  const { client, tap } = player(t, { keepToken: true });
  const room = await client.create();
  tap.answers = ({ token }) => token && { type: "error", code: "bad_token" };
  tap.cut(1012);
  await once(room, "gone");
  assert.equal(client.error.code, "bad_token");
  const again = player(t, { token: client.token, keepToken: true }).client;
  assert.equal((await again.join(room.code)).view.seat, 0);
});

test("a card brings a player back, and is never sent twice", async (t) => {
  const { client } = player(t);
  const { client: phone, tap } = player(t, { card: await client.newCard(), device: "Phone" });
  assert.equal((await phone.profile()).id, client.player.id);
  tap.cut(1012);
  await phone.profile();
  const hellos = tap.requests("hello").map(({ card, device }) => [card !== undefined, device]);
  assert.deepEqual(hellos, [
    [true, "Phone"],
    [false, "Phone"],
  ]);
});

test("a wrong card stops the client, and so does a node that ignores cards", async (t) => {
  const card = "2".repeat(32);
  await assert.rejects(player(t, { card }).client.profile(), { code: "bad_token" });
  const { client, tap } = player(t, { card });
  tap.answers = () => ({ type: "welcome", player: { id: "p" }, token: "a guest's", rooms: [] });
  await assert.rejects(client.profile(), { code: "not_yet" });
  assert.deepEqual([client.token, client.online], [undefined, false]);
});

test("a device is signed out by another, or by itself", async (t) => {
  const home = player(t, { device: "Home" }).client;
  const card = await home.newCard();
  const phone = player(t, { card, device: "Phone", keepToken: true }).client;
  const room = await phone.create();
  const tablet = player(t, { card, device: "Tablet" }).client;
  const ids = Object.fromEntries((await tablet.devices()).map(({ label, id }) => [label, id]));
  const gone = once(room, "gone");
  await home.signOut(ids.Phone);
  await gone;
  assert.deepEqual([phone.error.code, phone.error.cause], ["bad_token", "signed_out"]);
  const left = await tablet.signOut(ids.Tablet);
  assert.deepEqual([left.map(({ label }) => label), tablet.error.code], [["Home"], "closed"]);
  await assert.rejects(home.signOut(ids.Home), { code: "last_device" });
});

test("a picture can be character 0, and can be removed", async (t) => {
  const { client } = player(t);
  assert.equal((await client.setPicture(0)).picture, 0);
  await client.setPicture();
  assert.equal(client.player.picture, undefined);
});

test("forgetting through a lost reply makes no guest", async (t) => {
  for (const keepToken of [false, true]) {
    const { client, tap } = player(t, { keepToken });
    await client.profile();
    const { token } = client;
    tap.loseReplyTo("forget");
    await client.forget();
    const tokens = tap.requests("hello").map((hello) => hello.token);
    assert.deepEqual([tokens, tap.requests("forget").length], [[undefined, token], 1]);
  }
});

test("a device that was signed out first does not say that it deleted its player", async (t) => {
  const home = player(t).client;
  const { client: phone, tap } = player(t, { card: await home.newCard() });
  const { id } = (await phone.devices()).find(({ current }) => current);
  tap.swallows = ({ type }) => type === "forget";
  const refused = assert.rejects(phone.forget(), { code: "bad_token", cause: "signed_out" });
  await home.signOut(id);
  await refused;
});

test("a device learns that its player was deleted on another", async (t) => {
  const home = player(t).client;
  const phone = player(t, { card: await home.newCard(), keepToken: true }).client;
  const gone = once(await phone.create(), "gone");
  await home.forget();
  await gone;
  while (!phone.error) await once(phone, "status");
  assert.deepEqual([phone.error.code, phone.error.cause], ["bad_token", "deleted"]);
});
