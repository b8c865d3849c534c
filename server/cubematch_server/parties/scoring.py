"""What a finished game is worth, and who stands where. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cubematch_protocol.view import Reason
from cubematch_server.parties.party import Call, Member, Party, Result
from cubematch_server.rooms.room import Room

WIN, DRAW, BYE = 2, 1, 2


class Placing(NamedTuple):
    member: int
    place: int
    opponent_points: int


def counted(party: Party, room: Room, rested: int) -> Party:
    """The party with a finished room counted. Counting it again changes nothing."""
    game = next((one for one in party.unfinished if one.room == room.code), None)
    if game is None:
        return party
    result = result_of(room)
    done = replace(game, result=result)
    if game in party.practice:
        return replace(
            party, practice=tuple(done if one is game else one for one in party.practice)
        )
    for seat, index in enumerate(game.players):
        member = party.members[index]
        member = replace(
            member,
            points=member.points + _points(result, seat),
            lines=member.lines + _lines(room, seat),
            starts=member.starts + (seat == 0),
            opponents=(*member.opponents, game.players[1 - seat]),
            away=member.away or _went_missing(room, seat),
            rested=rested,
        )
        party = party.with_member(index, member)
    return replace(party, games=tuple(done if one is game else one for one in party.games))


def result_of(room: Room) -> Result:
    ending, last = room.game.ending, room.game.rounds[-1]
    assert ending, "the room is over"
    if not room.played_out:
        return _before_play(room, ending.quitter)
    line = last.line if ending.reason in (Reason.MATCH, Reason.STEAL) else None
    call = Call(line.seat, line.character, last.setup.cards) if line else None
    return Result(ending.reason, room.moved, ending.winner, call, room.replay_key)


def placings(members: Sequence[Member]) -> list[Placing]:
    """Best first, without the removed. Those who tie on every count stay in order of arrival."""
    points = [member.points for member in members]
    scores = {
        index: (member.points, member.lines, sum(points[one] for one in member.opponents))
        for index, member in enumerate(members)
        if not member.removed
    }
    places: dict[tuple[int, int, int], int] = {}
    return [
        Placing(index, places.setdefault(scores[index], place), scores[index][2])
        for place, index in enumerate(sorted(scores, key=scores.__getitem__, reverse=True), 1)
    ]


def _before_play(room: Room, quitter: int | None) -> Result:
    """A room calls any ending before its second push an abort, but a party needs a result."""
    if quitter is None:
        return Result(Reason.TIME_UP, room.moved)
    if _resigned(room):
        return Result(Reason.RESIGN, room.moved, 1 - quitter)
    if room.has_come(1 - quitter):
        return Result(Reason.TIMEOUT, room.moved, 1 - quitter)
    return Result(Reason.ABORTED, room.moved)


def _resigned(room: Room) -> bool:
    return room.cause is not None and room.cause.what == Reason.RESIGN


def _went_missing(room: Room, seat: int) -> bool:
    """Whether this player let their first turn run out, or a later one while they were offline."""
    ending = room.game.ending
    assert ending, "the room is over"
    if room.played_out:
        return (
            ending.reason is Reason.TIMEOUT and ending.quitter == seat and not room.is_online(seat)
        )
    if ending.quitter is None or _resigned(room):
        return False
    return ending.quitter == seat or not room.has_come(seat)


def _points(result: Result, seat: int) -> int:
    if result.winner is None:
        return 0 if result.reason == Reason.ABORTED else DRAW
    return WIN if result.winner == seat else 0


def _lines(room: Room, seat: int) -> int:
    return sum(past.line is not None and past.line.seat == seat for past in room.game.rounds)
