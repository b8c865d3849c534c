"""The terminal's lists: as JSON, and how they tell of wins, losses and ranks."""

import asyncio
import json
import re

import pytest

from cubematch_client import Career, Outcome, Participant, PastGame
from cubematch_client._terminal.commands import careers, lists
from cubematch_client._terminal.wording import words
from tests.client.friendship import befriend


async def test_every_list_is_one_line_of_json(output, player, me):
    await befriend(me, await player(name="[b]Żan"))
    room = await me.create()
    commands = ["games", "friends", "history", "me", "me devices", "leaderboard --bots", "lobby"]
    said = await asyncio.gather(*(output(*one.split(), "--json") for one in commands))
    assert all(text.isascii() and text.count("\n") == 1 for text in said)
    games, friends, history, mine, devices, ladder, lobby = map(json.loads, said)
    assert [game["room"] for game in games["games"]] == [room.code]
    assert [(one["name"], one["wins"]) for one in friends["friends"]] == [("[b]Żan", [1, 0])]
    assert [game["result"] for game in history["games"]] == [{"reason": "resign", "winner": 0}]
    assert (mine["player"]["id"], mine["career"]["wins"]) == (me.player.id, 1)
    assert [one["current"] for one in devices["devices"]] == [True]
    assert [one["bot"] for one in ladder["anchors"]] == ["hard", "medium", "easy"]
    assert list(lobby) == ["tables", "pools", "bots"]


async def test_a_player_sees_their_record_and_what_a_rank_takes(output, player, me):
    await befriend(await player(name="Jan"), me)
    mine, history = await asyncio.gather(output("me"), output("history"))
    assert "0 won, 1 lost, 0 drawn" in mine
    assert re.search(r"still need\n\d+ more rated games and \d+ new opponents", mine)
    assert me.player.id in mine
    assert "Jan beat you  you resigned" in history


async def test_house_bots_stand_on_the_ladder_and_take_no_place(output, relay):
    players = [{"id": f"p_{n}", "name": f"Bot {n}", "rating": n, "games": 30} for n in (1600, 900)]
    anchors = [{"bot": "hard", "rating": 1700}, {"bot": "easy", "rating": 1100}]
    reply = {"type": "leaderboard", "ladder": "bots", "players": players, "anchors": anchors}
    relay.answer = lambda request: reply if request["type"] == "leaderboard" else None
    said = await output("leaderboard", "--bots", "--server", relay.url)
    rows = re.findall(r"(?m)^ +(\d?)\.? +(\w+ \w+)  ", said)
    assert rows == [("", "Hard bot"), ("1", "Bot 1600"), ("", "Easy bot"), ("2", "Bot 900")]


@pytest.mark.parametrize(
    ("result", "in_english", "in_polish"),
    [
        (Outcome(reason="match", winner=1), "You beat Jan|five in a line", "Wygrywasz"),
        (Outcome(reason="steal", winner=0), "Jan beat you|they stole your line", "Jan wygrywa"),
        (Outcome(reason="timeout", winner=1), "You beat Jan|their time ran out", "Wygrywasz"),
        (Outcome(reason="match", winner=0, score=(5, 2)), "Jan beat you 5:2|five", "Jan wygrywa"),
        (Outcome(reason="match", winner=1, score=(3, 6)), "You beat Jan 6:3|five", "Wygrywasz"),
        (Outcome(reason="time_up"), "You drew with Jan|the party's time was up", "Remis"),
        (Outcome(reason="idle"), "You and Jan did not finish|nobody moved", "Bez wyniku"),
        (Outcome(reason="newer", winner=1), "You beat Jan|other", "Wygrywasz"),
    ],
)
def test_the_history_says_who_won(result, in_english, in_polish):
    players = Participant(name="Jan"), Participant(name="Ola")
    game = PastGame(key="k", mode="classic", ended=0, seat=1, players=players, result=result)
    for language, start in (("en", in_english), ("pl", in_polish)):
        words.speak([language])
        assert "|".join(cell.plain for cell in lists._summary(game)[1:]).startswith(start)


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"rank": 7}, "leaderboard: 7"),
        ({"games_needed": 0, "opponents_needed": 1}, "need\n1 new opponent."),
        ({"rating_needed": 1610}, "a rating of 1610."),
    ],
)
def test_a_rank_or_its_price_is_told(fields, told):
    [line] = careers.rank(Career(wins=0, losses=0, draws=0, **fields))
    assert line.plain.endswith(told)
