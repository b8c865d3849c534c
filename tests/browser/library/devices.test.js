import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { player } from "./support.js";

test("a search outlives another device that queued and closed", async (t) => {
  const signal = AbortSignal.timeout(30_000);
  const first = player(t);
  const waiting = first.client.quickMatch({ mode: "points", signal });
  await once(first.tap, "ok");
  // Its ticket is for another mode, so only a new one of the first's can meet the stranger's.
  const second = player(t, { token: first.client.token });
  second.client.quickMatch({ mode: "classic" }).catch(() => {});
  await once(second.tap, "ok");
  second.client.close();

  const stranger = player(t).client.quickMatch({ mode: "points", signal });
  const [mine, theirs] = await Promise.all([waiting, stranger]);
  assert.equal(mine.code, theirs.code);
});
