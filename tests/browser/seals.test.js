// The JavaScript seal tracker, against the cases that tests/client/test_seals.py sends it.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { sealHolds } from "../../client/cubematch_client/web/cubematch.js";
import { Room, show } from "../../client/cubematch_client/web/library/room.js";
import { SealTracker } from "../../client/cubematch_client/web/library/seals.js";

function track(views) {
  const kept = new Map();
  const keep = (round) => kept.set(round.seal, { ...round });
  let tracker = new SealTracker([], keep);
  let last;
  for (const view of views) {
    if (view) last = tracker.see(view);
    else tracker = new SealTracker([...kept.values()], keep);
  }
  const findings = { undefined: "open", false: "broken", true: last.inTime ? "holds" : "late" };
  return { seal: last.seal ?? null, finding: findings[last.holds] };
}

for (const { name, views, seal, finding } of await json(process.stdin)) {
  test(name, () => {
    assert.deepEqual(track(views), { seal, finding });
    if (views.includes(null)) return;
    const room = new Room("K7QM2X", views[0]);
    for (const view of views.slice(1)) show(room, view, "room");
    assert.equal(room.seal, seal ?? room.view.seal);
    if (room.view.result)
      assert.equal(sealHolds(room.seal, room.view.result), finding !== "broken");
  });
}
