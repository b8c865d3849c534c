import { installRelease } from "./launch.js";

/** The release that today's code is measured against. */
export const RELEASE = "0.1.0";

/**
 * Everything that can be measured, and how to start it.
 * @type {Record<string, {title: string, peer?: boolean, release?: boolean, start: (stage: import("./stage.js").Stage) => Promise<void>}>}
 */
export const SIDES = {
  cubematch: {
    title: "Cubematch",
    start: async (stage) => stage.node(await stage.redis()),
  },
  [RELEASE]: {
    title: `Release ${RELEASE}`,
    release: true,
    start: async (stage) => stage.node(await stage.redis(), installRelease(RELEASE)),
  },
  colyseus: {
    title: "Colyseus, tuned",
    peer: true,
    start: (stage) => stage.peer("colyseus", "tuned"),
  },
  "colyseus-saving": {
    title: "Colyseus, saving",
    peer: true,
    start: async (stage) => stage.peer("colyseus", "tuned", await stage.redis()),
  },
  "colyseus-default": {
    title: "Colyseus, defaults",
    peer: true,
    start: (stage) => stage.peer("colyseus", "default"),
  },
  boardgame: {
    title: "boardgame.io",
    peer: true,
    start: (stage) => stage.peer("boardgame"),
  },
  "two-nodes": {
    title: "Players on different nodes",
    async start(stage) {
      const redis = await stage.redis();
      await stage.node(redis);
      await stage.node(redis);
    },
  },
  cluster: {
    title: "Redis Cluster",
    start: async (stage) => stage.node(await stage.cluster()),
  },
  always: {
    title: "`appendfsync always`",
    start: async (stage) => stage.node(await stage.redis("always")),
  },
  "in-process": {
    title: "In-process store",
    start: (stage) => stage.node(),
  },
};
