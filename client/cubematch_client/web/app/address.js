// The address says what is on show, so links, reloads and the back button all work alike.

import { readCode } from "./codes.js";
import { showInvitation } from "./game/invitations.js";
import { enter } from "./game/rooms.js";
import { arriveWith } from "./players/identity.js";
import { client } from "./session.js";
import { showProblem, startVisit, visit } from "./visit.js";

export function watchAddress() {
  history.scrollRestoration = "manual";
  addEventListener("hashchange", follow);
  follow();
}

async function follow() {
  const { kind, key } = readCode(location.hash);
  if (kind === "page") return startVisit({ page: key });
  if (kind === "replay") return startVisit({ replayKey: key });
  if (["party", "screen", "results"].includes(kind))
    return startVisit({ page: kind, partyKey: key });
  if (kind === "wrong") return startVisit({ problem: "no_such_room" });
  if (kind === "transfer" || kind === "card") return arriveWith({ [kind]: key });
  startVisit({ entering: true });
  const { signal } = visit;
  try {
    await (kind === "watch" ? enter(client.watch(key)) : showInvitation(key, signal));
  } catch (error) {
    if (!signal.aborted) showProblem(error);
  }
}
