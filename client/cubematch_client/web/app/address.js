// The address says what is on show, so links, reloads and the back button all work alike.

import { readCode } from "./codes.js";
import { arriveWith } from "./identity.js";
import { lookAt } from "./invitations.js";
import { enter } from "./rooms.js";
import { client, fail, goOut, visit } from "./session.js";

export function watchAddress() {
  history.scrollRestoration = "manual";
  addEventListener("hashchange", follow);
  follow();
}

async function follow() {
  const { kind, key } = readCode(location.hash);
  if (kind === "page") return goOut({ page: key });
  if (kind === "replay") return goOut({ replayKey: key });
  if (["party", "screen", "results"].includes(kind)) return goOut({ page: kind, partyKey: key });
  if (kind === "wrong") return goOut({ problem: "no_such_room" });
  if (kind === "transfer" || kind === "card") return arriveWith({ [kind]: key });
  goOut({ entering: true });
  const { signal } = visit;
  try {
    await (kind === "watch" ? enter(client.watch(key)) : lookAt(key, signal));
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}
