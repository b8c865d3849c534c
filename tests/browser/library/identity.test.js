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
