import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { player, pushAnything, restart, until } from "./support.js";

/** A host who does not play, and two players who have joined. */
async function gather(t, options = { format: "rounds", rounds: 2 }) {
  const [host, ola, jan] = [player(t), player(t, { name: "Ola" }), player(t, { name: "Jan" })];
  host.party = await host.client.createParty(options);
  for (const one of [ola, jan]) one.party = await one.client.joinParty(host.party.code);
  await until(host.party, ({ standings }) => standings.length === 2);
  return { host, ola, jan };
}

const nextGame = async (party) => (await party.games().next()).value;

/** Make one push in each game, and then resign or wait. @returns The games' codes. */
async function playAll(party, resigns) {
  const codes = [];
  for await (const room of party.games()) {
    codes.push(room.code);
    await pushAnything(room);
    await until(room, ({ ply }) => ply === 2);
    if (resigns) await room.resign();
  }
  return codes;
}

test("two players get each game once, and the results keep them all", async (t) => {
  const { host, ola, jan } = await gather(t);
  await host.party.start();
  const [hers, his] = await Promise.all([playAll(ola.party), playAll(jan.party, true)]);
  assert.deepEqual(hers, his);
  assert.equal(new Set(hers).size, 2);
  assert.deepEqual([ola.party.standing.points, jan.party.standing.points], [4, 0]);

  let last;
  for await (last of host.party);
  assert.equal(host.party.standing, undefined);
  const { standings, games } = await host.client.partyResults(last.results_key);
  assert.deepEqual(standings, last.standings);
  assert.equal(games.length, 2);
  assert.equal((await host.client.parties())[0].results_key, last.results_key);
});

test("results are gathered from every page", async (t) => {
  const { client, tap } = player(t);
  tap.answers = ({ type, page = 0 }) =>
    type === "party_results" && {
      type,
      games: [{ number: page }],
      ...(page < 2 && { next: page + 1 }),
    };
  assert.deepEqual(await client.partyResults("key"), {
    games: [{ number: 0 }, { number: 1 }, { number: 2 }],
  });
});

test("a party's game never settles a quick match", async (t) => {
  const { host, ola } = await gather(t);
  const [pairing, paired] = [ola.client.quickMatch(), once(ola.client, "paired")];
  const dealt = once(ola.party, "game");
  await host.party.start();
  const [{ detail: game }] = await dealt;
  assert.equal(game.view.party, host.party.code);
  const other = await player(t).client.quickMatch();
  assert.equal((await pairing).code, other.code);
  assert.equal((await paired)[0].detail.code, other.code);
  assert.equal(ola.party.room, game);
});

test("each of the host's requests shows its effect on return, and no player may make one", async (t) => {
  const { host, ola, jan } = await gather(t, { format: "arena", minutes: 5 });
  const { party } = host;
  await assert.rejects(ola.party.start(), { code: "not_host" });
  await party.lock();
  await assert.rejects(player(t).client.joinParty(party.code), { code: "party_locked" });
  await party.lock(false);
  await party.rename(ola.client.player.id, "Ola K.");
  await party.addBot("easy");
  const waiting = assert.rejects(nextGame(jan.party), { code: "removed" });
  await party.remove(jan.client.player.id);
  await waiting;
  assert.deepEqual(
    party.view.standings.map(({ name, bot }) => bot ?? name),
    ["Ola K.", "easy"],
  );
  await party.start();
  await party.pause();
  assert.deepEqual([party.view.paused, party.view.locked], [true, undefined]);
  await party.end();
  assert.equal(party.view.phase, "over");
});

test("a lost reply makes no second party, and no second bot", async (t) => {
  const { client, tap } = player(t);
  tap.loseReplyTo("create_party");
  const party = await client.createParty({ format: "arena" });
  tap.loseReplyTo("add_to_party");
  await party.addBot("easy");
  assert.deepEqual(
    [tap.requests("create_party").length, tap.requests("add_to_party").length],
    [2, 2],
  );
  assert.equal(party.view.standings.length, 1);
  assert.equal((await client.parties()).length, 1);
});

test("the host and the players carry on through a server's death", async (t) => {
  const { host, ola, jan } = await gather(t);
  await host.party.start();
  await Promise.all([nextGame(ola.party), nextGame(jan.party)]);
  await restart("kill");
  const [hers] = await Promise.all([playAll(ola.party), playAll(jan.party, true)]);
  assert.equal(hers.length, 2);
  await until(host.party, ({ phase }) => phase === "over");
  assert.equal(host.tap.requests("join_party").length, 0);
});

test("another device finds the game under way, and its wait brings an absent player back", async (t) => {
  const { host, ola, jan } = await gather(t, { format: "arena" });
  await host.party.start();
  const game = await nextGame(ola.party);
  const twin = player(t, { token: ola.client.token });
  const party = await twin.client.joinParty(host.party.code.toLowerCase());
  assert.equal((await nextGame(party)).code, game.code);

  await ola.party.leave();
  await Promise.all([pushAnything(party.room), pushAnything(await nextGame(jan.party))]);
  await party.room.resign();
  assert.notEqual((await nextGame(party)).code, game.code);
  assert.equal(twin.tap.requests("join_party").length, 2);
});

test("a wait for games does not bring back a player who is leaving", async (t) => {
  const { ola } = await gather(t);
  const waiting = ola.party.games().next();
  const standings = ola.party.view.standings.map((line) => ({ ...line, state: "away" }));
  const leaving = ola.party.leave();
  ola.tap.inject({ ...ola.party.view, type: "party", standings });
  await leaving;
  assert.equal((await waiting).done, true);
  assert.equal(ola.tap.requests("join_party").length, 1);
});

test("what was left or unfollowed is not resumed, and only leaving gives up the place", async (t) => {
  const { host, ola, jan } = await gather(t);
  const gone = once(ola.party, "gone");
  await ola.party.leave();
  assert.equal((await gone)[0].detail, null);
  await jan.party.unfollow();
  await assert.rejects(jan.party.start(), { code: "closed" });
  for (const { client, tap } of [ola, jan]) {
    tap.cut(1012);
    await client.profile();
    assert.equal(tap.requests("join_party").length, 1);
  }
  await until(host.party, ({ standings }) => standings.length === 1);
  assert.equal(host.party.view.standings[0].name, "Jan");
});

test("a player who was removed while offline is told on returning", async (t) => {
  const { host, ola } = await gather(t);
  ola.tap.loses = () => true;
  await host.party.remove(ola.client.player.id);
  ola.tap.cut(1012);
  ola.tap.loses = () => false;
  assert.equal((await once(ola.party, "gone"))[0].detail.code, "removed");
});
