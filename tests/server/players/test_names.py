"""Names are judged by what shows, and a picture goes wherever a name does."""

import pytest

from cubematch_protocol.errors import Refused
from cubematch_server.players.names import cleaned
from tests.support.wire import concede

ASTRONAUT = "👩\u200d🚀"
FAMILY = "👨\u200d👩\u200d👧\u200d👦"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    "name",
    [
        f"Ola {ASTRONAUT}",
        FAMILY * 32,
        WALES,
        "🇵🇱" * 32,
        "👍🏽 ❤\ufe0f 1\ufe0f\u20e3",
        "🏳\ufe0f\u200d🌈 🏴\u200d☠\ufe0f 👩🏾\u200d🦱",
        "علی\u200cرضا",
        "ශ්\u200dරී",
        "അവന്\u200d",
        "प्रिया",
        "น้ำ",
        "민준 葛\U000e0100",
        "Hard Bob",
        "Robot",
    ],
)
def test_any_script_and_any_emoji_is_kept_whole(name):
    assert cleaned(name, 32) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("O\u200dl\u3164a\u200b", "Ola"),
        ("\u3164 Ola \u2800 \ufe0f K\u200d", "Ola K"),
        ("Z\u0307aneta", "Żaneta"),
        ("Ola\U000e0068\U000e0069\U000e007f", "Ola"),
        ("🚀\u200d", "🚀"),
        ("x" + "\u0336" * 500, "x" + "\u0336" * 8),
    ],
)
def test_what_does_not_show_is_taken_out(typed, name):
    assert cleaned(typed, 32) == name


@pytest.mark.parametrize(
    "typed",
    [
        *"\u3164\u115f\uffa0\u2800\ufe0f\u200d\u034f\u0301\u180e\U000e0041\U0001d159",
        "Hard Bot",
        " hard  BOT. ",
        "Medium\u200bBot 🤖",
        "\u0415\u0430sy B0t",
        "\uff28\uff41\uff52\uff44 B\u03bft",
        "Bot trudny",
        "ŁATWY BOT",
        "Deleted player",
    ],
)
def test_a_name_that_shows_as_nothing_or_as_the_servers_own_is_dropped(typed):
    assert cleaned(typed, 32) is None


@pytest.mark.parametrize("typed", [ASTRONAUT * 33, ("🚀\u200d" * 15 + "🚀") * 32])
def test_a_long_name_is_refused(typed):
    with pytest.raises(Refused, match="at most 32"):
        cleaned(typed, 32)


async def test_a_generated_name_is_told_from_the_same_words_typed(node, connect):
    host, guest = await connect(node, name="Brave Otter"), await connect(node, name="Hard Bot")
    await host.ask("create")

    view = (await guest.ask("join", room=host.room))["view"]

    for players in ([host.player, guest.player], view["players"]):
        assert [one.get("generated") for one in players] == [None, True]


async def test_a_picture_shows_in_rooms_history_and_replays(start_node, connect, paired):
    node = start_node()
    me, other = await connect(node, name="Ola"), await connect(node)
    assert (await me.ask("set_picture", picture=0))["player"]["picture"] == 0
    assert (await connect(node, token=me.token)).player["picture"] == 0

    await paired(node, [me, other])
    await concede(me, other)

    seat, shown = (
        me.view["seat"],
        {"name": me.player["public_name"], "picture": 0, "generated": True},
    )
    assert other.view["players"][seat].items() >= shown.items()
    [game] = (await other.ask("history"))["games"]
    assert game["players"][seat] == shown
    assert (await other.ask("replay", key=game["key"]))["game"]["players"][seat] == shown
    assert "picture" not in (await me.ask("set_picture"))["player"]
    assert await me.refusal("set_picture", picture=15) == "bad_message"
