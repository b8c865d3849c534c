import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { promisify } from "node:util";
import { online, player } from "./support.js";

const admin = (...words) =>
  promisify(execFile)(process.env.PYTHON, ["-m", "cubematch_server", "admin", ...words]);

async function listening(t) {
  const { client, tap } = player(t);
  const heard = [];
  client.addEventListener("notice", ({ detail }) => heard.push([detail, client.serverClosed]));
  await online(client);
  return { client, tap, heard };
}

test("a notice ends at its time, and one that lasts for months does not end at once", async (t) => {
  const { client, tap, heard } = await listening(t);
  tap.inject({ type: "notice", text: "Stale", until: client.now() - 1 });
  tap.inject({ type: "notice", text: "Long", until: client.now() + 2 ** 32 });
  await client.profile();
  tap.inject({ type: "notice", text: "Short", until: client.now() + 500, closed: true });
  await once(client, "notice");
  assert.deepEqual(heard, [
    ["Long", false],
    ["Short", true],
    [null, true],
  ]);
});

test("a notice that ended while the link was down is dropped", async (t) => {
  const { client, tap } = await listening(t);
  tap.inject({ type: "notice", text: "Back at six" });
  assert.equal(client.notice, "Back at six");
  tap.cut(1012);
  await once(client, "notice");
  assert.equal(client.notice, undefined);
});

test("a ban ends a wait in the queue, which is not tried again", async (t) => {
  const { client, tap } = await listening(t);
  const refused = assert.rejects(client.quickMatch(), { code: "banned" });
  await admin("ban", client.player.id);
  await refused;
  await client.create({ bot: "easy" });
  assert.equal(tap.requests("queue").length, 2);
});

// Last, since it leaves the server closed.
test("closing refuses new games, and is told once though the link comes and goes", async (t) => {
  const { client, tap, heard } = await listening(t);
  const refused = assert.rejects(client.quickMatch(), { code: "server_closed" });
  await admin("close");
  await refused;
  tap.cut(1012);
  await assert.rejects(client.createParty({ format: "arena" }), { code: "server_closed" });
  await client.profile();
  assert.deepEqual(heard, [[null, true]]);
});
