import json

import pytest

from cubematch_server.tools.conform.fault import Fault
from cubematch_server.tools.conform.last_view import check

LEAST = {
    "phase": "over",
    "seat": 0,
    "ply": 9,
    "board": {"b1": 0, "c1": 7},
    "result": {"reason": "match", "winner": 0},
}
SENT = LEAST | {"mode": "classic", "last": "c1", "players": [{"id": "p", "online": True}]}


@pytest.mark.parametrize(
    "printed",
    [
        SENT,
        LEAST,
        LEAST | {"turn": None, "hand": [], "next_room": "", "watching": False},
        LEAST | {"board": {"a1": None, "b1": 0, "c1": 7}},
        LEAST | {"my_own_notes": 1, "players": [{"id": "p", "colour": "red"}]},
    ],
)
def test_a_view_may_be_kept_in_any_languages_way(printed):
    check(json.dumps(printed), [SENT])


def test_a_reason_from_a_later_server_may_have_any_name():
    check(json.dumps(LEAST), [SENT | {"result": {"reason": "novelty", "winner": 0}}])


def test_any_view_since_the_end_will_do():
    check(json.dumps(SENT), [SENT | {"last": "a2"}, SENT, SENT | {"last": "a3"}])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"turn": 0}, "`view.turn` is 0, but should be absent"),
        ({"board": {"c1": 7}}, "`view.board.b1` is absent, but should be 0"),
        ({"result": {"reason": "match"}}, "`view.result.winner` is absent, but should be 0"),
        ({"result": {"reason": "steal", "winner": 0}}, '`view.result.reason` is "steal"'),
        ({"players": [{"id": "q"}]}, '`view.players[0].id` is "q", but should be "p"'),
        ({"board": [0, 7]}, "`view.board` is [0,7]"),
    ],
)
def test_a_wrong_field_is_named(change, named):
    with pytest.raises(Fault) as fault:
        check(json.dumps(LEAST | change), [SENT])
    assert named in str(fault.value)


@pytest.mark.parametrize(
    "junk", ["", "[]", "{'phase': 'over'}", '{"a":' * 9999, "{\n" * 99999], ids=len
)
def test_junk_is_no_view(junk):
    with pytest.raises(Fault, match="printed no view"):
        check(junk, [SENT])
