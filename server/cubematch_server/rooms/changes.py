"""What a commit shows to each seat. Pure."""

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol import frames, patch
from cubematch_protocol.patch import Patch
from cubematch_protocol.view import Phase, View
from cubematch_server.game.view import push_patches, watched
from cubematch_server.rooms.room import Room

_PLAYING = Phase.PLAYING


class Change(Struct, frozen=True, gc=False):
    event: str | None
    """Why the room changed, or None for a reveal."""
    patches: tuple[Patch, ...]
    """By seat."""
    views: tuple[list[View], list[View]] | None = None
    """The views before and after, for a watcher's patch. None if it equals their seat's."""

    def frame(
        self, room: Room, seat: int, *, watching: bool = False, next_key: str | None = None
    ) -> frames.Change:
        made = self.patches[seat]
        if watching and self.views:
            made = patch.between(*(watched(views[seat]) for views in self.views))
            if next_key and "next_room" in made:
                made["next_key"] = next_key
        if self.event is None:
            return frames.Reveal(room=room.code, seq=room.seq, patch=made)
        return frames.Diff(room=room.code, seq=room.seq, event=self.event, patch=made)


def change_between(before: Room, room: Room) -> Change | None:
    """None if every seat's view is as it was."""
    if not is_plain_push(before, room):
        only_presence = replace(before, present=room.present) == room
        return (_coming_or_going if only_presence else difference_of_views)(before, room)
    patches = push_patches(before.game, room.game)
    if room.deadline != before.deadline:
        for one in patches:
            one["deadline"] = room.deadline
    return Change("push", patches)


def is_plain_push(before: Room, room: Room) -> bool:
    """Whether one push is all that happened, and play goes on as it did."""
    game = room.game
    return (
        game.phase is before.game.phase is _PLAYING
        and game.ply == before.game.ply + 1
        and not room.absences
        and not (before.draw_offers and before.draw_offer is not None)
        and replace(before, game=game, moved=room.moved, seq=room.seq, deadline=room.deadline)
        == room
    )


def difference_of_views(before: Room, room: Room) -> Change | None:
    was, views = before.views(), room.views()
    if was == views:
        return None
    # A guest who has just sat down had no view before, and so has no patch.
    return Change(_event(before, room), tuple(map(patch.between, was, views)), (was, views))


def _coming_or_going(before: Room, room: Room) -> Change | None:
    if all(before.is_online(seat) == room.is_online(seat) for seat in range(len(room.occupants))):
        return None
    return Change("presence", ({"players": room.players()},) * 2)


def _event(before: Room, room: Room) -> str | None:
    was, game = before.game, room.game
    if game.ending and game.ending != was.ending:
        return None
    if game.ply != was.ply:
        return "push"
    if len(game.rounds) != len(was.rounds):
        return "start"
    if room.occupants != before.occupants:
        return "player"
    if room.draw_offers != before.draw_offers:
        return "draw"
    if room.rematch != before.rematch:
        return "rematch"
    return "timer" if room.present == before.present else "presence"
