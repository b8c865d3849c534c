"""A room's commands, with the test standing in for the store."""

import json
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from cubematch_protocol.codec import encode
from cubematch_protocol.errors import Code
from cubematch_server.abilities import ABILITIES
from cubematch_server.rooms import mailbox as mailboxes
from cubematch_server.rooms.mailbox import MOST_WAITING, Command, Mailbox
from cubematch_server.rooms.steps import no_change
from cubematch_server.rooms.viewers import Viewpoint
from cubematch_server.runtime.fleet import Fleet
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.contention import MOST_TRIES, Contended
from cubematch_server.store.records import Version
from tests.support.records import game_in, room_in


def version(pushes, stamp, parent=b""):
    return Version(room_in("playing", pushes, seq=pushes), b"\x01" + stamp, parent)


def push(room, _now):
    return replace(room, game=game_in("playing", room.game.ply + 1))


class Scene:
    """One mailbox, whose copy has two pushes, with its store and a connection in seat 1."""

    def __init__(self):
        self.calls, self.outcomes, self.frames, self.joined = [], [], [], set()
        runtime = SimpleNamespace(clock=SimpleNamespace(now=int), leases=SimpleNamespace(node="n"))
        runtime.fleet = Fleet(ABILITIES)
        self.mailbox = Mailbox("222222", self, runtime, lambda _: None)
        self.mailbox.version = version(2, b"first")
        self.mailbox.audience.add(self, Viewpoint(1, "bob"), self.mailbox.version.value)
        self.frames.clear()

    def post(self, step, player="ann"):
        self.mailbox.post(Command(step, self.outcomes.append, player))

    def answer(self, answer):
        self.calls.pop(0).then(answer)

    def commit(self):
        [write] = self.calls
        self.answer((True, Version(write.room, write.seen.head + b"+", write.seen.stamp)))

    def told(self):
        return [(one["type"], one.get("patch", one.get("view"))["ply"]) for one in self.frames]

    def read_then(self, code, then):
        self.calls.append(SimpleNamespace(room=None, then=then))

    def swap_then(self, code, seen, room, tell, then):
        self.calls.append(SimpleNamespace(seen=seen, room=room, then=then))

    def unpack(self, stored):
        return stored

    def send(self, frame):
        self.frames.append(json.loads(frame))

    def reply(self, frame):
        self.send(encode(frame))


@pytest.fixture
def scene():
    return Scene()


def test_one_commit_is_in_flight_and_nobody_is_told_before_it_is_answered(scene):
    scene.post(push)
    scene.post(push)
    assert ([call.room.game.ply for call in scene.calls], scene.told()) == ([3], [])

    scene.commit()
    assert ([call.room.game.ply for call in scene.calls], scene.told()) == ([4], [("diff", 3)])

    scene.commit()
    assert [room.seq for room in scene.outcomes] == [3, 4]
    assert not scene.mailbox.busy


def test_a_write_from_a_stale_copy_is_stepped_again(scene):
    scene.post(push)
    scene.answer((False, version(3, b"second", b"first")))
    scene.commit()
    assert scene.told() == [("diff", 3), ("diff", 4)]


def test_a_refusal_is_checked_against_the_store(scene):
    scene.post(lambda room, now: push(room, now) if room.game.ply == 3 else Code.STALE_PLY)
    scene.answer((False, version(3, b"second", b"first")))
    scene.commit()
    scene.post(lambda *_: Code.STALE_PLY)
    assert len(scene.outcomes) == 1
    scene.answer((False, scene.mailbox.version))
    assert scene.outcomes[1].code == "stale_ply"


def test_a_hint_that_overtakes_a_commits_answer_waits_for_it(scene):
    scene.post(push)
    scene.mailbox.hear(version(4, b"theirs", b"first+"))
    scene.commit()
    assert (scene.told(), scene.calls) == ([("diff", 3), ("diff", 4)], [])


def test_after_a_missed_hint_the_room_is_read_and_sent_whole(scene):
    scene.mailbox.hear(newest := version(4, b"third", b"second"))
    assert scene.told() == []
    scene.answer((False, newest))
    assert scene.told() == [("room", 4)]


def test_hints_past_the_bound_become_one_read(scene):
    scene.post(no_change)
    for _ in range(3 * MOST_WAITING):
        scene.mailbox.hear(scene.mailbox.version)
    assert len(scene.mailbox._waiting) == MOST_WAITING
    scene.answer((False, scene.mailbox.version))
    scene.answer((False, version(3, b"second", b"first")))
    assert (scene.told(), scene.calls) == ([("diff", 3)], [])


def test_neither_strangers_nor_the_opponent_can_fill_a_players_share(scene):
    scene.post(no_change)
    for number in range(MOST_WAITING + 1):
        scene.post(no_change, f"stranger {number}")
        scene.post(no_change, "bob")
    scene.post(no_change, "ann")
    scene.post(no_change, None)
    assert [(one.code, one.retry_ms) for one in scene.outcomes] == [("rate_limited", 250)] * 2


def test_nobody_is_taken_for_a_stranger_before_the_room_has_been_read(scene):
    scene.mailbox.version = None
    for number in range(MOST_WAITING + 2):
        scene.post(no_change, f"anyone {number}")
    assert scene.outcomes == []


def test_an_outage_fails_all_that_waits_and_leaves_the_room_in_doubt(scene):
    for _ in range(3):
        scene.post(push)
    scene.answer(Unavailable("silence"))
    assert list(map(type, scene.outcomes)) == [Unavailable] * 3
    assert (scene.calls, scene.told(), scene.mailbox.in_doubt) == ([], [], True)


def test_a_bug_in_one_command_holds_up_no_other(scene):
    scene.post(push)
    scene.post(lambda *_: 1 / 0)
    scene.mailbox.post(Command(push, lambda _: [][0]))
    scene.post(push)
    with capture_logs() as logged:
        for _ in range(3):
            scene.commit()
    assert type(scene.outcomes[1]) is ZeroDivisionError
    assert scene.outcomes[2].game.ply == 5
    assert [(line["event"], line["room"]) for line in logged] == [("bug in a room", "222222")]


def test_a_command_that_always_loses_pauses_and_gives_up(scene, monkeypatch):
    def call_later(seconds, action, *arguments):
        pauses.append(seconds)
        action(*arguments)

    pauses, writes, loop = [], 0, SimpleNamespace(call_later=call_later)
    monkeypatch.setattr(mailboxes, "asyncio", SimpleNamespace(get_running_loop=lambda: loop))
    scene.post(push)
    while scene.calls:
        writes += scene.calls[0].room is not None
        scene.answer((False, version(2, bytes([writes]))))
    assert (writes, len(pauses)) == (MOST_TRIES, MOST_TRIES - 3)
    assert list(map(type, scene.outcomes)) == [Contended]
