"""What waited while the server was closed goes on once it opens."""

from tests.support.friends import challenge, games_of, id_of
from tests.support.parties import gather, play_round, until_party
from tests.support.wire import open_play


async def test_a_challenge_an_offer_and_a_party_wait_and_a_slow_game_plays_on(
    friends, players, admin
):
    ola, jan = friends
    await ola.ask("rematch", room=(finished := ola.room))
    await jan.ask("join", room=(slow := await challenge(ola, jan, turn_days=3)))
    await ola.until(phase="opening")
    host, zosia, kuba = await players("Host", "Zosia", "Kuba")
    party = await gather(host, [zosia, kuba], rounds=1)
    waiting = await challenge(ola, jan)

    await admin("close")
    try:
        assert await jan.refusal("join", room=waiting) == "server_closed"
        assert await jan.refusal("rematch", room=finished) == "server_closed"
        assert await host.refusal("start_party", party=party) == "server_closed"
        assert [game["room"] for game in await games_of(jan)] == [waiting, slow]
        assert (await ola.ask("create", opponent=id_of(jan)))["room"] == waiting
        assert (await zosia.ask("join_party", party=party))["type"] == "party"
        for wire in friends:
            await wire.ask("join", room=slow)
        await open_play(ola, jan)
    finally:
        await admin("open")

    assert (await jan.ask("join", room=waiting))["view"]["phase"] == "opening"
    await jan.ask("rematch", room=finished)
    assert "next_room" in jan.views[finished]
    await host.ask("start_party", party=party)
    await play_round([zosia, kuba])
    await until_party(host, phase="over")
