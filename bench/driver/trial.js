// One workload against one side, in a process of its own. Its figures go, as JSON, to
// descriptor 3, since the peers' clients print things of their own.

import { writeSync } from "node:fs";
import { WORKLOADS } from "../workloads/index.js";
import { SIDES } from "./sides.js";
import { Stage } from "./stage.js";

const { workload, side, core, folder, length, size } = JSON.parse(process.argv[2]);

const stage = new Stage(core, folder, WORKLOADS[workload].node);
await SIDES[side].start(stage);
const figures = await WORKLOADS[workload].run(stage, {
  seconds: (usual) => usual * length,
  count: (usual) => Math.ceil(usual * size),
});
// The players are still connected, and must not take the servers' going for a fault.
process.on("uncaughtException", () => {});
await stage.stop();
writeSync(3, JSON.stringify({ ...figures, trial_s: process.uptime() }));
process.exit();
