"""Compares what every player was told with each game's final record.

It imports nothing of the product. To judge a saved run: python -m tests.chaos.checker run.json
"""

import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from tests.chaos.careers import check_careers
from tests.chaos.records import Finding, Run, Verdict
from tests.chaos.referee import Illegal
from tests.chaos.standings import check_parties
from tests.chaos.truth import Truth, as_watched, counted, last_turn, rounds_of, views_of


def check(run):
    """Every way in which the run broke the promise."""
    findings, wins = [], {}
    for table in run.tables:
        earlier = wins[table.rematch_of] if table.rematch_of else [0, 0]
        wins[table.room] = counted(earlier, (table.final or {}).get("result", {}))
        for verdict, detail in _judge(table, earlier, run.stalls):
            findings.append(Finding(verdict, table.room, detail))
    return [*findings, *check_careers(run), *check_parties(run)]


def lost_on_time(table):
    """The seat that ran out of time without meaning to, if one did."""
    result = (table.final or {}).get("result", {})
    if result.get("reason") not in ("timeout", "aborted") or result.get("cause") == "time_up":
        return None
    if any(seat.gave_up for seat in table.seats):
        return None
    return 1 - result["winner"] if "winner" in result else last_turn(table).get("turn", 0)


def _judge(table, earlier_wins, stalls):
    if table.stuck:
        yield Verdict.HUNG, table.stuck
    if table.final is None:
        if table.room:
            yield Verdict.MISSING, "the room is gone"
        return
    if "deal" not in table.final.get("result", {}):
        if not table.stuck:
            yield Verdict.MISSING, "its players were told of an ending that the record lacks"
        return
    pushes = [push for played in rounds_of(table) for push in played["pushes"]]
    for number, seat in enumerate(table.seats):
        yield from _judge_pushes(number, seat, pushes)
    try:
        truth = Truth(table, earlier_wins)
    except Illegal as illegal:
        yield Verdict.WRONG, f"the record breaks the rules: {illegal}"
        return
    yield from truth.judge(0, [table.final])
    for number, seat in enumerate(table.seats):
        if seat.frames or not table.party:  # A party's clock can run out while a player is cut off.
            yield from _judge_views(truth, number, seat)
    if table.watcher:
        yield from ((Verdict.WATCHER, detail) for detail in _judge_watcher(truth, table))
    if (loser := lost_on_time(table)) is not None and not _stalled(table, stalls):
        yield Verdict.ROBBED, f"seat {loser} was trying to push at ply {table.final['ply']}"


def _judge_pushes(number, seat, pushes):
    recorded = {
        (ply, push["hole"], push.get("face"))
        for ply, push in enumerate(pushes)
        if push["seat"] == number
    }

    def answered(*answers):
        return {(sent.ply, sent.hole, sent.face) for sent in seat.sent if sent.answer in answers}

    for push in sorted(answered("acknowledged") - recorded):
        yield Verdict.MISSING, f"seat {number} was told that {push} held"
    for push in sorted(recorded - answered("acknowledged", None)):
        yield Verdict.DOUBLED, f"the record has {push}, unsent by seat {number} or refused"


def _judge_views(truth, number, seat, watching=False):
    try:
        yield from truth.judge(number, (view for _, view in views_of(seat)), watching=watching)
    except Illegal as illegal:
        yield Verdict.WRONG, f"seat {number}: {illegal}"


def _judge_watcher(truth, table):
    """The rules give most of a view. For the rest, it is held to the seat's of the same `seq`."""
    yield from (detail for _, detail in _judge_views(truth, 0, table.watcher, watching=True))
    with suppress(Illegal):  # A gap in `seq` has been told already.
        seen = dict(views_of(table.seats[0]))
        for seq, view in views_of(table.watcher):
            wanted = as_watched(seen.get(seq, view))
            if wrong := sorted(
                name for name in wanted | view if view.get(name) != wanted.get(name)
            ):
                yield f"unlike the seat's at seq {seq}: {', '.join(wrong)}"
                return


def _stalled(table, stalls):
    """Whether a busy machine took a quarter of the last turn from the players themselves."""
    if not (deadline := last_turn(table).get("deadline")):
        return False
    # The turn that ran out may be the next one, which a stalled player never saw begin.
    start, end = deadline / 1000 - table.turn_seconds, deadline / 1000 + table.turn_seconds
    lost = sum(max(0, min(end, until) - max(start, since)) for since, until in stalls)
    return lost > table.turn_seconds / 4


if __name__ == "__main__":
    found = check(msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=Run))
    print(*found, f"{len(found)} findings", sep="\n")
    sys.exit(bool(found))
