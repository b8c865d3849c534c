"""What the cases do with their wires. Deals are random, since the nodes are not rigged."""

import asyncio
from random import Random

import msgspec

from cubematch_client import View
from cubematch_protocol.patch import merge
from tests.chaos.player import quick_move

BY_PLAY = {"match", "steal", "draw"}
"""The endings that the rules give, as against a resignation or a timer."""

LOSER_RATING, WINNER_RATING = 1395, 1605
"""After one game between two newcomers."""

NEWER_FIELDS = {"round", "turn_seconds", "listed", "rating_change", "generated", "deleted"}
NEWER_FIELDS |= {"opponent", "opponent_id"}
"""The fields, at any depth, that today's node sends beside a 0.1.0 node, and that one does not."""


async def play(*wires, until_ply=None):
    """Take each wire's turns until the game is over, or has reached a ply. Watchers follow."""

    def done(view):
        return view["phase"] == "over" or (until_ply is not None and view["ply"] >= until_ply)

    def may_act(view):
        return view.get("turn") == view["seat"] and not view.get("watching")

    async def take_turns(wire):
        while not done(view := await wire.until(lambda view: done(view) or may_act(view))):
            if view["phase"] == "calling":
                reply = await wire.ask("match", room=wire.room)
            else:
                reply = await wire.push(*quick_move(msgspec.convert(view, View), Random()))
            assert reply["type"] != "error", reply

    await asyncio.gather(*map(take_turns, wires))


async def pair(*wires):
    """Queue each wire in turn, and wait until all are in one new room."""
    for wire in wires:
        wire.room = None
        assert (await wire.ask("queue", turn_seconds=120))["type"] == "ok"
    for wire in wires:
        await wire.until(phase="opening")
    assert len({wire.room for wire in wires}) == 1


async def career(wire):
    """A player's rating, and the keys of their history."""
    profile, history = await wire.insist("profile"), await wire.insist("history")
    return profile["player"].get("rating"), [game["key"] for game in history["games"]]


def as_released(value):
    """A view, a patch or a part of a frame, as 0.1.0 would send it."""
    if isinstance(value, dict):
        return {name: as_released(value[name]) for name in value.keys() - NEWER_FIELDS}
    return list(map(as_released, value)) if isinstance(value, list) else value


def assert_shown_alike(one, other):
    """Two connections to one side had the same view at each `seq` that both saw, and the last."""
    ours, theirs = _views_by_seq(one), _views_by_seq(other)
    for seq in sorted(ours.keys() & theirs.keys() | {max(ours | theirs)}):
        assert ours.get(seq) == theirs.get(seq), f"at seq {seq}"


def _views_by_seq(wire):
    views, view = {}, None
    for frame in wire.frames:
        if frame.get("room") == wire.room and "seq" in frame:
            view = frame["view"] if "view" in frame else merge(view, frame["patch"])
            views[frame["seq"]] = as_released(view)
    return views
