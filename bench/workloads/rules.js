// Whether a server plays the whole game, and shows each player their share of it and no more.
// The referee is peers/rules.js, so running this against Cubematch checks the referee too.

import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { holeOf, LINES, LINES_THROUGH, NAMES } from "../driver/board.js";
import { allAt } from "../driver/player.js";
import { below } from "../driver/table.js";
import * as referee from "../peers/rules.js";

/** @type {import("./index.js").Run} */
export async function rules(stage, { count }) {
  const seen = { games: 0, pushes: 0, own_lines: 0, given_lines: 0, fills: 0, steals: 0 };
  const check = async (_, index) => {
    const players = await stage.adapter.seat(stage.ports);
    const record = await play(players, { generous: index % 2 === 1, calling: index > 0 });
    const game = replay(record, players);
    if (stage.stores.length) stage.adapter.checkSaved?.(stage, players);
    const { reason, caller } = game.result;
    seen.games++;
    seen.pushes += game.ply;
    if (reason === "draw") return;
    seen[caller === game.pushes.at(-1)[0] ? "own_lines" : "given_lines"]++;
    seen.fills += Number(game.last === game.empty);
    seen.steals += Number(reason === "steal");
  };
  await Promise.all(Array.from({ length: count(24) }, check));
  return seen;
}

/**
 * Play for a line, and send something unlawful before each push. A server that took it would
 * then show what the referee doesn't.
 * @param {{generous: boolean, calling: boolean}} style Whether to build the opponent's line, and
 *   whether to call a line or leave that to the server's timer.
 */
async function play(players, { generous, calling }) {
  const record = { seals: players.map(({ seal }) => seal), pushes: [], views: [] };
  for (const player of players) player.onRefusal = () => {};
  for (let ply = 0; ; ply++) {
    await Promise.all(players.map((player) => player.until(() => player.ply >= ply)));
    if (players.some(({ phase }) => phase === "over")) break;
    record.views.push(players.map(viewOf));
    for (const { extras, result } of players) assert.deepEqual([extras, result], [[], undefined]);
    const seat = players[0].turn;
    if (players[0].phase === "calling") {
      if (calling) players[seat].call();
      break;
    }
    const push = ply ? bestPush(players, seat, generous) : [0];
    cheat(players[seat], players[1 - seat], push);
    players[seat].push(...push);
    record.pushes.push([seat, ply, ...push]);
  }
  await allAt(players, "over");
  return record;
}

function cheat(pusher, opponent, [hole, face]) {
  if (pusher.ply === 0) return pusher.push(1);
  const absent = [0, 1, 2, 3, 4, 5, 6].find((other) => !pusher.hand.includes(other));
  const idle = pusher.hand.find((other) => !pusher.fill.includes(other));
  const ways = [
    () => pusher.push(pusher.last, face),
    () => pusher.push(hole, absent),
    () => pusher.push(holeOf(pusher.turn, 0), idle),
    () => pusher.call(),
    () => opponent.push(12, face),
  ];
  ways[below(ways.length)]();
}

function bestPush(players, seat, generous) {
  const { hand, fill, last } = players[seat];
  const empty = holeOf(seat, 0);
  if (fill.length) return [empty, fill[0]];
  const { side } = players[generous ? 1 - seat : seat];
  let best = { worth: -1 };
  for (const hole of NAMES.keys()) {
    if (hole === last || hole === empty) continue;
    const at = generous ? holeOf(1, hole) : hole;
    for (const [index, face] of hand.entries()) {
      const shown = generous ? hand[index ^ 1] : face;
      const alike = (line) => line.filter((other) => other !== at && side[other] === shown).length;
      const gain = side[at] === shown ? 0 : Math.max(...LINES_THROUGH[at].map(alike));
      const worth = gain + Math.random();
      if (worth > best.worth) best = { worth, push: [hole, face] };
    }
  }
  return best.push;
}

const ascending = (numbers) => numbers.toSorted((a, b) => a - b);

function viewOf({ phase, ply, turn, last, side, hand, fill, line }) {
  return { phase, ply, turn, last, side, hand, fill: ascending(fill), line: line.length };
}

/** Play the game again from its revealed deal, and compare all that the players were shown. */
function replay({ seals, pushes, views }, players) {
  const { deal } = players[0].result;
  for (const seal of seals) assert.equal(seal, hash("sha256", deal));
  const { cards, cubes } = JSON.parse(deal);
  const game = { ...referee.deal(), cards, cubes: NAMES.map((name) => cubes[name].flat()) };
  for (const seat of [0, 1]) {
    for (const line of LINES) {
      const faces = ascending(line.map((hole) => referee.shows(game, seat, hole)));
      assert(!faces.some((face, at) => face === faces[at + 2]), "Three alike in a dealt line");
    }
  }
  for (const [ply, shown] of views.entries()) {
    assert.deepEqual(shown, [dueTo(game, 0), dueTo(game, 1)]);
    if (pushes[ply]) assert.equal(referee.push(game, ...pushes[ply]), undefined);
  }
  if (game.phase === "calling") referee.call(game, game.turn);
  for (const { result } of players) {
    for (const field of ["reason", "winner", "caller", "character", "cards"]) {
      assert.deepEqual(result[field], game.result[field], `The result's ${field} is wrong`);
    }
  }
  return game;
}

function dueTo(game, seat) {
  const hand = referee.handOf(game, seat);
  return viewOf({
    ...game,
    last: holeOf(seat, game.last),
    side: referee.sideOf(game, seat),
    hand,
    fill: referee.fillOf(game, seat, hand),
    line: (game.turn === seat && game.line) || [],
  });
}
