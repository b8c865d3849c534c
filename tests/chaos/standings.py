"""The checks of a party: that it ends, counts each game once, and shows nothing that it shouldn't.

The standings are worked out from the rooms that its players were shown, and the rules.
"""

import json
from collections import Counter
from typing import NamedTuple

from tests.chaos.records import Finding, Verdict
from tests.chaos.referee import Illegal
from tests.chaos.truth import Truth

_WIN, _DRAW, _BYE = 2, 1, 2

_OF_A_LIVE_GAME = {"number", "players", "round"}
_OF_A_SIDE = {"view", "patch", "board", "hand", "cards", "deal", "other_side", "watch_key"}


class Game(NamedTuple):
    players: tuple[str, str]
    reason: str
    winner: int | None
    replay_key: str | None


def check_parties(run):
    for party in run.parties:
        # A game against the house bot only passes the time.
        tables = [one for one in run.tables if one.party == party.code and len(one.seats) == 2]
        for verdict, detail in _judge(party, tables):
            yield Finding(verdict, party.code, detail)


def _judge(party, tables):
    heard = {player: list(map(_read, frames)) for player, frames in party.frames.items()}
    screen = list(map(_read, party.screen))
    yield from ((Verdict.LEAK, detail) for detail in _leaks(party, heard, screen))
    if party.stuck:
        yield Verdict.STUCK, party.stuck
    elif party.results is None:
        yield Verdict.LOST_GAME, "its players saw it end, and it has no results"
    else:
        ids = [line["id"] for line in party.results["standings"]]
        counted = [_as_counted(game, ids) for game in party.results["games"]]
        try:
            yield from _judge_results(party, tables, counted)
        except Illegal as illegal:
            yield Verdict.STANDINGS, f"they can't be worked out: {illegal}"
        for player, frames in heard.items():
            yield from _judge_frames(party, player, frames, counted)


def _judge_results(party, tables, counted):
    played = [_as_played(table) for table in tables]
    for game in Counter(played) - Counter(counted):
        yield Verdict.LOST_GAME, f"the results lack {game}"
    for game in (Counter(counted) - Counter(played)).elements():
        # An outage can keep both players from a game until its clock has run out.
        if (game.reason, game.winner, game.replay_key) == ("time_up", None, None):
            played.append(game)
        else:
            yield Verdict.COUNTED_TWICE, f"the results have {game} more often than it was played"
    byes = Counter()
    if party.rounds:
        yield from _judge_rounds(party, counted, byes)
    lines = Counter()
    for table in tables:
        made = Truth(table, [0, 0]).lines
        lines.update({seat.player: count for seat, count in zip(table.seats, made, strict=True)})
    entered = [player for player in party.names if player in party.frames]
    wanted = _standings(entered, played, byes, lines)
    shown = {line["id"]: line for line in party.results["standings"]}
    for player in sorted(wanted.keys() | shown.keys()):
        own, line = wanted.get(player, {}), shown.get(player, {})
        if not (own and line) or any(line.get(name, 0) != own[name] for name in own):
            yield Verdict.STANDINGS, f"{player} has {line}, and not {own}"


def _judge_rounds(party, counted, byes):
    """Also counts, in `byes`, how often each player sat out."""
    rounds = [game["round"] for game in party.results["games"]]
    dealt = max(rounds, default=-1) + 1
    if dealt > party.rounds or (dealt < party.rounds and not party.ended_early):
        yield Verdict.STANDINGS, f"it had {dealt} rounds, and not {party.rounds}"
    for number in range(dealt):
        games = [game for game, own in zip(counted, rounds, strict=True) if own == number]
        seated = Counter(player for game in games for player in game.players)
        sitting_out = party.names.keys() - seated.keys() - {party.latecomer}
        byes.update(sitting_out)
        if max(seated.values(), default=0) > 1:
            yield Verdict.COUNTED_TWICE, f"someone has two games in round {number}"
        if len(sitting_out) > 1:
            yield Verdict.LOST_GAME, f"{len(sitting_out)} players have no game in round {number}"


def _standings(players, games, byes, lines):
    points = Counter({player: _BYE * byes[player] for player in players})
    opponents = {player: [] for player in players}
    for game in games:
        for seat, player in enumerate(game.players):
            points[player] += _DRAW if game.winner is None else _WIN * (game.winner == seat)
            opponents.setdefault(player, []).append(game.players[1 - seat])
    scores = {
        player: (points[player], lines[player], sum(points[one] for one in met))
        for player, met in opponents.items()
    }
    return {
        player: dict(zip(("points", "lines", "opponent_points"), score, strict=True))
        | {"played": len(opponents[player]), "byes": byes[player]}
        | {"place": 1 + sum(other > score for other in scores.values())}
        for player, score in scores.items()
    }


def _judge_frames(party, player, frames, counted):
    """What a player was told along the way must have held to the end."""
    points = Counter()
    for frame in frames:
        earlier, points = points, Counter({one["id"]: one["points"] for one in frame["standings"]})
        if earlier - points:
            yield Verdict.LOST_GAME, f"{player} saw points taken back: {dict(earlier - points)}"
            return
        for game in (game for game in frame["games"] if "result" in game):
            told, number = _as_counted(game, list(points)), game["number"]
            if [told] != [one._replace(replay_key=None) for one in counted[number : number + 1]]:
                yield Verdict.LOST_GAME, f"{player} was told of {told}, which did not hold"
                return
    if frames[-1]["phase"] != "over":
        yield Verdict.STUCK, f"{player} never saw it end"
    elif _scores(frames[-1]) != _scores(party.results):
        yield Verdict.STANDINGS, f"{player} saw another podium than the results have"


def _leaks(party, heard, screen):
    for who, frames in (*heard.items(), ("the big screen", screen)):
        if shown := set().union(*map(_sides_in, frames)):
            yield f"{who} was shown a live game's {', '.join(sorted(shown))}"
    text = json.dumps(screen)
    for player, name in party.names.items():
        if name in text or player in text:
            yield f"the big screen, an outsider, was told the id or the name of {name}"


def _sides_in(frame):
    """Only a finished game's `result` may have cards."""
    games = frame.get("games", ())
    live = {name for game in games if "result" not in game for name in game} - _OF_A_LIVE_GAME
    elsewhere = {name for part in (frame, *frame.get("standings", ())) for name in part}
    return live | (elsewhere & _OF_A_SIDE)


def _as_played(table):
    """Before two pushes a room's ending is an abort, but a party still gives a result."""
    if not (result := (table.final or {}).get("result")):
        raise Illegal(f"room {table.room} has no ending")
    players = tuple(seat.player for seat in table.seats)
    if result["reason"] != "aborted":
        return Game(players, result["reason"], result.get("winner"), table.final["replay_key"])
    winner = 1 - result["by"] if "by" in result else None
    return Game(
        players, "timeout" if result["cause"] == "absent" else result["cause"], winner, None
    )


def _as_counted(game, ids):
    players, result = tuple(ids[line] for line in game["players"]), game.get("result", {})
    return Game(players, result.get("reason"), result.get("winner"), game.get("replay_key"))


def _scores(frame):
    return [(line["id"], line["place"], line["points"]) for line in frame["standings"]]


def _read(frame):
    return json.loads(bytes(frame))
