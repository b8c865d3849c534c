// Opening the page on a phone's network: for the first time, and again with what that has cached.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { PYTHON } from "../driver/child.js";
import { named } from "../driver/figures.js";
import { slowNetwork } from "../driver/slow-network.js";

const VISIT = join(import.meta.dirname, "../driver/visit.py");
const ROUND_TRIP_MS = 150;
const BITS_PER_SECOND = 1.6e6;
const SETTLE_SECONDS = 2;

/** New sockets cost nothing, as under a browser's own throttling. @type {import("./index.js").Run} */
export const page = (stage, scaled) => twoVisits(stage, scaled, 0);

/** Each new socket costs a round trip. @type {import("./index.js").Run} */
export const pageWithHandshakes = (stage, scaled) => twoVisits(stage, scaled, 1);

async function twoVisits(stage, { seconds }, handshakeTrips) {
  const roundTripMs = seconds(ROUND_TRIP_MS);
  const network = await slowNetwork(stage.ports[0], {
    roundTripMs,
    bitsPerSecond: BITS_PER_SECOND / seconds(1),
    handshakeMs: handshakeTrips * roundTripMs,
  });
  const words = [VISIT, network.url, join(stage.folder, "chromium"), seconds(SETTLE_SECONDS)];
  const visit = async () => {
    network.requests = network.down.bytes = 0;
    const { stdout } = await promisify(execFile)(PYTHON, ["-P", ...words.map(String)]);
    return { ...JSON.parse(stdout), requests: network.requests, kb: network.down.bytes / 1000 };
  };
  return { ...named("first", await visit()), ...named("later", await visit()) };
}
