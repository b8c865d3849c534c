"""What people are shown of a party. Pure.

This is the one place that decides who gets ids and chosen names. A party's record holds nothing of
a live game's board, so no frame can show one.
"""

from collections.abc import Iterable
from functools import cached_property

from cubematch_protocol import frames, names
from cubematch_protocol.party import PartyGame, PartyGameResult, PartySummary, Standing
from cubematch_server.parties import filed_games, scoring
from cubematch_server.parties.party import Pairing, Party, Result


class Shown:
    """One version of a party. Its two frames are made once, however many are sent them."""

    def __init__(self, party: Party, *, public_names: bool) -> None:
        self.party = party
        self._public_names = public_names
        self._frames: dict[bool, frames.Party] = {}

    def frame(self, *, inside: bool) -> frames.Party:
        """Its `now` is for the sender to fill in."""
        if inside not in self._frames:
            self._frames[inside] = self._frame(inside)
        return self._frames[inside]

    def results(
        self, games: Iterable[Pairing], next_page: int | None, *, inside: bool
    ) -> frames.PartyResults:
        return frames.PartyResults(
            format=self.party.rules.format,
            mode=self.party.rules.mode,
            ended=self.party.moved,
            standings=self._standings(inside),
            games=self._games(games, with_keys=True),
            next=next_page,
        )

    def is_inside(self, player_id: str) -> bool:
        return player_id == self.party.host or player_id in self._indexes

    def room_of(self, player_id: str) -> str | None:
        """The room in which this player has a game to play."""
        return self._rooms.get(self._indexes.get(player_id, -1))

    def outlook_of(self, player_id: str) -> object:
        """Whatever tells a player what comes next for them."""
        party, index = self.party, self._indexes.get(player_id)
        state = None if index is None else self._state(index)
        return party.phase, party.paused, party.starts, party.ends, state

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {one.id: index for index, one in enumerate(self.party.members) if not one.gone}

    @cached_property
    def _rooms(self) -> dict[int, str | None]:
        return {index: game.room for game in self.party.unfinished for index in game.players}

    @cached_property
    def _playing(self) -> set[int]:
        return {index for game in self.party.live for index in game.players}

    @cached_property
    def _placings(self) -> list[scoring.Placing]:
        return scoring.placings(self.party.members)

    def _frame(self, inside: bool) -> frames.Party:
        party, rules = self.party, self.party.rules
        running = party.paused is None
        return frames.Party(
            party=party.code,
            phase=party.phase.value,
            format=rules.format,
            mode=rules.mode,
            minutes=rules.minutes,
            turn_seconds=rules.turn_seconds,
            round=party.round,
            rounds=rules.rounds,
            ends=party.ends if running else None,
            starts=party.starts if running and len(party.present) >= 2 else None,
            host=party.host if inside else None,
            locked=party.locked,
            paused=not running,
            standings=self._standings(inside),
            games=self._games(filed_games.current(party), with_keys=False),
            results_key=party.results_key if party.over else None,
            now=0,
        )

    def _standings(self, inside: bool) -> tuple[Standing, ...]:
        def standing(index: int, place: int, opponent_points: int) -> Standing:
            one = self.party.members[index]
            name = one.name if inside or self._public_names else one.generated_name
            return Standing(
                id=one.id if inside and not one.deleted else None,
                name=name,
                place=place,
                points=one.points,
                played=len(one.opponents),
                byes=one.byes,
                lines=one.lines,
                opponent_points=opponent_points,
                state=self._state(index),
                bot=one.bot,
                picture=one.picture,
                generated=name == one.generated_name and names.could_be_generated(name),
                deleted=one.deleted,
            )

        return tuple(standing(*placing) for placing in self._placings)

    def _state(self, index: int) -> str:
        if index in self._playing:
            return "playing"
        if not self.party.members[index].present:
            return "away"
        return "sitting_out" if index in self.party.sitting_out else "ready"

    def _games(self, games: Iterable[Pairing], *, with_keys: bool) -> tuple[PartyGame, ...]:
        """A removed player has no line in the standings, so their games are left out."""
        lines = {placing.member: line for line, placing in enumerate(self._placings)}
        return tuple(
            PartyGame(
                number=game.number,
                players=(lines[game.players[0]], lines[game.players[1]]),
                round=game.round,
                result=_result(game.result) if game.result else None,
                replay_key=game.result.replay_key if game.result and with_keys else None,
            )
            for game in games
            if game.players[0] in lines and game.players[1] in lines
        )


def summary(party: Party, player_id: str) -> PartySummary:
    return PartySummary(
        party=party.code,
        phase=party.phase.value,
        format=party.rules.format,
        created=party.created,
        players=party.size,
        hosting=party.host == player_id,
        playing=party.index_of(player_id) is not None,
        results_key=party.results_key if party.over else None,
    )


def _result(result: Result) -> PartyGameResult:
    call = result.call
    return PartyGameResult(
        reason=result.reason,
        ended=result.ended,
        winner=result.winner,
        caller=call.seat if call else None,
        character=call.character if call else None,
        cards=call.cards if call else None,
    )
