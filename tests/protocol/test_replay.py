"""Replay files, and their check held against the server's rules."""

import json
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cubematch_protocol import replay_file
from cubematch_protocol.board import HOLES, MIRROR
from cubematch_protocol.bot import legal_moves
from cubematch_protocol.errors import Code
from cubematch_protocol.replay import (
    FORMAT,
    Outcome,
    Participant,
    SavedGame,
    SavedRound,
    version_for,
)
from cubematch_protocol.replay_check import BadReplay, Flaw, check
from cubematch_protocol.seal import seal_of
from cubematch_protocol.view import Reason, RecordedPush
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view
from tests.support.games import greedy

seeds = st.integers(0, 2**32)
modes = st.sampled_from(["classic", "points"])


def aimless(seat_view, chance):
    return chance.choice(legal_moves(seat_view))


def states(seed, mode, bots=(greedy,)):
    """Every state of a game by the server's rules. Each round has one of the bots in both seats."""
    chance = Random(seed)
    game = Game(mode, chance.randrange(2))
    while game.phase != "over":
        if game.turn is None:
            game, bot = game.deal(deal(chance)), chance.choice(bots)
        elif game.phase == "calling":
            game = game.call(game.turn)
        else:
            game = game.push(game.turn, game.ply, *bot(view(game, game.turn), chance))
        yield game


def outcome(game):
    score = game.score if game.mode == "points" else None
    return Outcome(reason=game.ending.reason, winner=game.ending.winner, score=score)


def saved(game):
    return SavedGame(
        format=FORMAT,
        version=version_for(game.ending.reason),
        mode=game.mode,
        ended=0,
        players=(Participant(name="Żaneta"), Participant()),
        rounds=tuple(
            SavedRound(seal=one.seal, deal=one.setup.text(), pushes=one.pushes())
            for one in game.rounds
        ),
        result=outcome(game),
    )


def endings(game):
    """Every way in which the server could end the game from this state, with no other push."""
    ended = [game.forfeit(seat, Reason.RESIGN) for seat in (0, 1)]
    if game.phase in ("opening", "playing"):
        ended.append(game.forfeit(game.turn, Reason.TIMEOUT))
        ended += [game.without_winner(reason) for reason in (Reason.AGREED, Reason.IDLE)]
    if game.phase == "calling":
        return ended + endings(game.call(game.turn))
    return [*ended, game.time_up()]


def flaw_of(game):
    try:
        check(replay_file.decode(game) if isinstance(game, bytes) else game)
    except BadReplay as bad:
        return bad.flaw
    return None


@cache
def sample(mode="points"):
    return saved([*states(1, mode)][-1])


@settings(max_examples=30)
@given(seeds, modes)
def test_the_results_that_pass_are_exactly_those_that_the_server_can_reach(seed, mode):
    played = list(states(seed, mode))
    calls = [one for one in played if one.phase == "calling"]
    others = [one for one in played if one.phase in ("opening", "playing")]
    for game in (calls[0], calls[-1], Random(seed).choice(others)):
        reached = {outcome(one) for one in endings(game) if one.ending.reason != "aborted"}
        record = saved(endings(game)[0])
        scores = {None, (0, 0), (5, 0), *(one.score for one in reached)}
        claims = [
            Outcome(reason=reason, winner=winner, score=score)
            for reason in Reason
            for winner in (None, 0, 1)
            for score in scores
            if score in (None, game.score) or reason in {one.reason for one in reached}
        ]
        for claim in {*Random(seed).sample(claims, 12), *reached}:
            assert (flaw_of(replace(record, result=claim)) is None) == (claim in reached)


@settings(max_examples=40)
@given(seeds)
def test_a_push_passes_exactly_when_the_server_takes_it(seed):
    chance = Random(seed)
    *_, last, _, _ = played = list(states(seed, "classic"))
    for game in (last, chance.choice(played[2:-1])):
        record = saved(game.forfeit(0, Reason.RESIGN))
        held = list(game.rounds[0].position.held)
        for hole in ("a1", "e1", game.rounds[0].last(game.turn), chance.choice(HOLES)):
            seat = game.turn if chance.random() < 0.9 else 1 - game.turn
            face = chance.choice([*held, None, chance.randrange(15)])
            pushes = (*record.rounds[0].pushes, RecordedPush(seat=seat, hole=hole, face=face))
            longer = replace(record, rounds=(replace(record.rounds[0], pushes=pushes),))
            refused = isinstance(game.push(seat, game.ply, hole, face), Code)
            assert (flaw_of(longer) is not None) == refused


def test_drawn_rounds_and_drawn_games_pass():
    games = [[*states(seed, "points", (aimless, aimless, greedy))][-1] for seed in range(4)]
    games.append([*states(0, "classic", (aimless,))][-1])
    assert [flaw_of(saved(game)) for game in games] == [None] * 5
    assert {game.ending.winner is None for game in games if game.ending.reason == "draw"} == {
        True,
        False,
    }


def with_round(game, number=0, **changes):
    rounds = list(game.rounds)
    rounds[number] = replace(rounds[number], **changes)
    return replace(game, rounds=tuple(rounds))


def with_push(game, index, **changes):
    pushes = list(game.rounds[0].pushes)
    pushes[index] = replace(pushes[index], **changes)
    return with_round(game, pushes=tuple(pushes))


def resealed(game, change):
    change(dealt := json.loads(game.rounds[0].deal))
    return with_round(game, deal=json.dumps(dealt), seal=seal_of(json.dumps(dealt)))


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (lambda g: with_round(g, 1, deal=g.rounds[0].deal), Flaw.BROKEN_SEAL),
        (lambda g: resealed(g, lambda d: d["cubes"].pop("c3")), Flaw.BAD_DEAL),
        (lambda g: resealed(g, lambda d: d.update(cards=[[1, 2], [2, 3]])), Flaw.BAD_DEAL),
        (lambda g: resealed(g, lambda d: d.clear()), Flaw.BAD_DEAL),
        (lambda g: with_push(g, 0, hole="b1"), Flaw.BAD_OPENING),
        (lambda g: with_push(g, 1, seat=g.rounds[0].pushes[0].seat), Flaw.OUT_OF_TURN),
        (lambda g: with_push(g, 2, hole=MIRROR[g.rounds[0].pushes[1].hole]), Flaw.CLOSED_HOLE),
        (lambda g: with_push(g, 1, face=None), Flaw.NO_SUCH_FACE),
        (lambda g: with_push(g, 2, hole="a1"), Flaw.EMPTY_HOLE),
        (lambda g: with_round(g, pushes=g.rounds[0].pushes * 2), Flaw.PUSH_AFTER_END),
        (lambda g: with_round(g, pushes=g.rounds[0].pushes[:-1]), Flaw.UNFINISHED),
        (lambda g: replace(g, rounds=()), Flaw.UNFINISHED),
        (lambda g: replace(g, rounds=(g.rounds[0], *g.rounds)), Flaw.OUT_OF_TURN),
        (lambda g: replace(g, rounds=g.rounds * 2), Flaw.ROUND_AFTER_END),
        (lambda g: replace(g, mode="classic"), Flaw.ROUND_AFTER_END),
        (lambda g: replace(g, rounds=g.rounds[:-1]), Flaw.WRONG_RESULT),
        (lambda g: replace(g, result=replace(g.result, winner=None)), Flaw.WRONG_RESULT),
        (lambda g: replace(g, result=replace(g.result, score=(9, 9))), Flaw.WRONG_SCORE),
        (lambda g: replace(g, mode="blitz"), Flaw.MALFORMED),
        (lambda g: replace(g, version=0), Flaw.MALFORMED),
        (lambda g: replace(g, version=2), Flaw.MALFORMED),
        (lambda g: replace(g, players=()), Flaw.MALFORMED),
        (lambda g: replace(g, version=3, rounds="changed"), Flaw.NEWER),
        (lambda g: replace(g, format="other"), Flaw.NOT_A_REPLAY),
    ],
)
def test_each_flaw_is_named(change, flaw):
    assert flaw_of(replay_file.encode(change(sample()))) == flaw


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250"]
)
def test_a_file_that_an_editor_saved_again_is_the_same_game(encoding):
    fields = json.loads(replay_file.encode(sample()))
    text = json.dumps(fields, indent="\t", sort_keys=True, ensure_ascii=False)
    game = replay_file.decode(f"{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert replace(game, players=sample().players) == sample()
    assert game.players[0].name == ("\ufffdaneta" if encoding == "cp1250" else "Żaneta")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_anywhere_is_cut_short(encoding):
    data = replay_file.encode(sample("classic")).decode().strip().encode(encoding)
    assert {flaw_of(data[:length]) for length in range(2, len(data))} == {Flaw.CUT_SHORT}


@pytest.mark.parametrize(
    ("data", "flaw"),
    [
        (b" " * (replay_file.MAX_BYTES + 1), Flaw.TOO_BIG),
        (b"\x89PNG\r\n\x1a\n\x00", Flaw.NOT_A_REPLAY),
        (b"", Flaw.CUT_SHORT),
        (b"[1, 2]", Flaw.NOT_A_REPLAY),
        (
            b'{"format": "cubematch-replay", "x": ' + b"[" * 50_000 + b"]" * 50_000 + b"}",
            Flaw.MALFORMED,
        ),
    ],
    ids=["huge", "picture", "empty", "list", "deep"],
)
def test_what_is_no_replay_is_refused(data, flaw):
    assert flaw_of(data) == flaw


@settings(max_examples=300)
@given(st.integers(0), st.binary(max_size=3))
def test_damage_never_passes_for_another_game(place, junk):
    data = replay_file.encode(whole := sample("classic"))
    place %= len(data)
    with suppress(BadReplay):
        check(game := replay_file.decode(data[:place] + junk + data[place + 1 :]))
        assert (game.result, game.rounds[0].deal) == (whole.result, whole.rounds[0].deal)
