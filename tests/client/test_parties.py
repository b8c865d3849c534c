"""Hosting and playing a party with the library."""

import asyncio

import pytest

from cubematch_client import Closed, Code, Refused
from tests.client.friendship import greedy, push, refusal_of
from tests.client.relay import cut, once, passed


@pytest.fixture
def node(brisk):
    return brisk


@pytest.fixture
async def party(player):
    """As its host has it."""
    return await (await player()).create_party(format="rounds", rounds=3)


def names(view):
    return sorted(one.name for one in view.standings)


async def test_bots_play_all_against_all_and_the_results_are_kept(player, party):
    clients = [await player(name=name, bot=True) for name in ("Ala", "Bob", "Cat")]
    entries = [await client.join_party(party.code) for client in clients]
    await party.start()
    views = await asyncio.gather(*(entry.play(greedy) for entry in entries))

    assert [(one.played, one.byes) for one in views[0].standings] == [(2, 1)] * 3
    assert sum(entry.standing.points for entry in entries) == 3 * 2 + 3 * 2
    assert party.standing is None
    results = await clients[0].party_results(views[0].results_key)
    assert results.standings == views[0].standings
    assert sorted(sorted(game.players) for game in results.games) == [[0, 1], [0, 2], [1, 2]]
    key, seated = results.games[0].replay_key, results.games[0].players
    assert (await clients[0].replay(key)).rounds
    seats = {client.player.id: await client.replay_seat(key) for client in clients}
    assert [seats.pop(results.standings[index].id) for index in seated] == [0, 1]
    assert list(seats.values()) == [None]
    [listed] = await clients[1].parties()
    assert (listed.party, listed.playing, listed.hosting) == (party.code, True, False)


async def test_the_host_runs_the_party_and_nobody_else_can(player, party):
    ola, late = await player(name="Ola"), await player(name="Late")
    entry = await ola.join_party(party.code)
    assert (await refusal_of(party.start())).code == Code.TOO_FEW_PLAYERS
    assert (await refusal_of(entry.lock())).code == Code.NOT_HOST
    await party.add_bot("easy")
    await party.rename(ola.player.id, "Olka")
    await party.lock()
    assert names(party.view) == ["Easy Bot", "Olka"]
    assert (await refusal_of(late.join_party(party.code))).code == Code.PARTY_LOCKED
    await party.lock(False)
    await party.start()
    await late.join_party(party.code)
    await party.pause()
    assert party.view.paused
    await party.pause(False)
    assert not party.view.paused
    await party.end()
    assert [view.phase async for view in entry.updates()][-1] == "over"


async def test_a_follower_sees_no_names_and_cannot_play(player, party):
    await (await player(name="Ola")).join_party(party.code)
    seen = await (await player()).follow_party(party.code)
    assert [(one.id, one.generated) for one in seen.view.standings] == [(None, True)]
    with pytest.raises(Closed, match="join_party"):
        await seen.play(greedy)


async def test_removal_ends_the_wait_for_a_game(player, party):
    ola = await player()
    playing = asyncio.create_task((await ola.join_party(party.code)).play(greedy))
    await party.remove(ola.player.id)
    assert (await refusal_of(playing)).code == Code.REMOVED
    assert (await refusal_of(ola.join_party(party.code))).code == Code.REMOVED


async def test_whoever_leaves_is_not_joined_again_by_a_new_link(player, relay, party):
    ola = await player(relay)
    entry = await ola.join_party(party.code)
    relay.rewrite = once(lambda frame: frame["type"] == "ok", cut, passed)
    await entry.leave()
    await entry.leave()
    assert relay.rewrite.used
    assert len(relay.sent("join_party")) == 1
    with pytest.raises(Closed):
        await anext(entry.games())
    assert (await ola.follow_party(party.code)).view.standings == ()


async def test_whoever_stops_following_keeps_their_place(player, party):
    ola = await player(name="Ola")
    entry = await ola.join_party(party.code)
    await entry.unfollow()
    with pytest.raises(Closed):
        await anext(entry.games())
    assert names((await ola.follow_party(party.code)).view) == ["Ola"]


async def test_a_lost_reply_makes_one_party_and_one_bot(player, relay):
    def replied(frame):
        return frame["type"] == "party" and "re" in frame

    host = await player(relay)
    relay.rewrite = once(replied, cut, passed)
    party = await host.create_party(format="arena")
    relay.rewrite = once(replied, cut, passed)
    await party.add_bot("easy")
    assert (len(relay.sent("create_party")), len(relay.sent("add_to_party"))) == (2, 2)
    assert [(one.party, one.players) for one in await host.parties()] == [(party.code, 1)]


async def test_a_game_that_is_dealt_as_the_link_drops_comes_once(player, relay, party):
    entry = await (await player(relay)).join_party(party.code)
    await party.add_bot("easy")
    relay.rewrite = once(lambda frame: frame["type"] == "room", cut, passed)
    await party.start()
    codes = []
    async for room in entry.games():
        codes.append(room.code)
        await push(room)
        await room.until(lambda view: view.ply >= 2)
        await room.resign()
    assert relay.rewrite.used
    assert len(codes) == len(set(codes)) == entry.standing.played == 3


async def test_a_partys_game_is_no_quick_match(player, party):
    ola = await player()
    entry = await ola.join_party(party.code)
    await party.add_bot("easy")
    searching = asyncio.create_task(ola.quick_match(mode="points", turn_seconds=120))
    await party.start()
    dealt = await anext(entry.games())
    paired = await (await player()).quick_match(mode="points", turn_seconds=120)
    assert (await searching).code == paired.code != dealt.code


async def test_a_bot_that_is_left_out_joins_again(player, party):
    bot = await player(bot=True)
    entry = await bot.join_party(party.code)
    await party.add_bot("easy")
    await party.start()
    first = await anext(entry.games())
    await (await (await player(token=bot.token)).join_party(party.code)).leave()
    await first.play(greedy)
    await entry.until(lambda _: entry.standing.state == "away")
    await entry.play(greedy)
    assert entry.standing.played == 3


async def test_results_of_several_pages_come_whole(player, relay):
    def page(request):
        if request["type"] != "party_results":
            return None
        number = request.get("page", 0)
        whole = {"format": "arena", "mode": "classic", "ended": 1, "standings": []}
        more = {"next": number + 1} if number < 2 else {}
        games = [{"number": number, "players": [0, 1]}]
        return {"type": "party_results", "games": games, **whole, **more}

    relay.answer = page
    results = await (await player(relay)).party_results("k" * 24)
    assert [game.number for game in results.games] == [0, 1, 2]


async def test_a_wrong_code_and_wrong_terms_are_refused(player):
    ola = await player()
    assert (await refusal_of(ola.join_party("22222222"))).code == Code.NO_SUCH_PARTY
    with pytest.raises(Refused, match="rounds"):
        await ola.create_party(format="rounds", rounds=0)
