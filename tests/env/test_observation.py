"""What an observation holds, and that a policy gets the same one wherever it plays."""

from random import Random

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from cubematch_client import Client
from cubematch_env import as_bot, env, parts
from cubematch_env._actions import MOVES
from cubematch_env._observation import Observer
from cubematch_protocol.board import CHARACTERS, HOLES, MIRROR, Position
from cubematch_protocol.bot import Move
from cubematch_protocol.seal import Deal
from cubematch_server.bots import local_game
from cubematch_server.bots.yardsticks import greedy
from cubematch_server.game.deal import Setup, deal
from cubematch_server.tools.arena import Entrant, play
from examples.policy import bot as example_bot
from examples.policy import policy


def flat(observation):
    return observation["observation"].tobytes() + observation["action_mask"].tobytes()


@pytest.fixture
def dealt(monkeypatch):
    """Make an environment whose rounds have these deals."""

    def make(setups, starter, **settings):
        left = iter(setups)
        monkeypatch.setattr(local_game, "deal", lambda _: next(left))
        game = env(**settings)
        game.reset(options={"starter": starter})
        return game

    return make


def actions(rounds):
    return [
        MOVES.index(Move(push.hole, push.face)) for pushes in rounds for push in pushes[1:]
    ]  # Each round's opening is made for us.


def with_other_secrets(past, seat, mode, chance):
    """A deal and pushes that `seat` can't tell from these, with all that it was not shown changed.

    Every cube that it never held gets other faces, but for those that the cube showed it.
    """
    shown, held = {place: set() for place in range(25)}, set()
    places, in_hand, position = list(range(25)), None, Position(past.setup.cubes)
    fronts = []
    for place in places:
        shown[place].add(position.cubes[6 * place + seat])
    for push in past.pushes():
        place = HOLES.index(MIRROR[push.hole] if push.seat else push.hole)
        position = position.push(push.seat, push.hole, push.face)
        places[place], in_hand = in_hand, places[place]
        fronts.append((places[place], position.cubes[6 * place + seat]))
        if places[place] is not None:
            shown[places[place]].add(fronts[-1][1])
        if push.seat != seat:
            held.add(in_hand)

    cubes = []
    for place in range(25):
        cube = past.setup.cubes[6 * place : 6 * place + 6]
        if place not in held:
            others = iter(chance.sample(sorted(set(range(CHARACTERS)) - shown[place]), 6))
            cube = bytes(face if face in shown[place] else next(others) for face in cube)
        cubes.append(cube)
    cards = [tuple(chance.sample(range(CHARACTERS), 2)) for _ in range(2)]
    if mode == "points":
        cards[seat] = past.setup.cards[seat]

    # The opponent turns each cube so that this seat sees the same face as before.
    pushes = [
        push
        if push.seat == seat or push.face is None
        else replace(push, face=cubes[cube][cubes[cube].index(front) ^ 1])
        for push, (cube, front) in zip(past.pushes(), fronts, strict=True)
    ]
    return Setup(chance.randbytes(16).hex(), tuple(cards), b"".join(cubes)), pushes


@pytest.mark.parametrize("mode", ["classic", "points"])
@pytest.mark.parametrize("seat", [0, 1])
def test_changing_all_that_a_seat_was_not_shown_changes_none_of_its_observations(dealt, mode, seat):
    def seen(setup, pushes, starter):
        game = dealt([setup], starter, mode=mode, render_mode="ansi")
        mine, theirs = [], []
        for action in actions([pushes]):
            game.step(action)
            agent = f"player_{seat}"
            text = game.render() if game.agent_selection == agent else None
            mine.append((flat(game.observe(agent)), text, game.infos[agent]))
            theirs.append(flat(game.observe(f"player_{1 - seat}")))
        return mine, theirs

    for seed in range(10):
        chance = Random(seed)
        game = dealt([deal(chance)], seed % 2, mode=mode)
        for _ in range(30):
            game.step(chance.choice(np.flatnonzero(game.last()[0]["action_mask"])))
        past = game._now.game.rounds[0]
        mine, theirs = seen(past.setup, past.pushes(), past.starter)
        mine_again, theirs_again = seen(*with_other_secrets(past, seat, mode, chance), past.starter)
        assert mine == mine_again
        assert all(one != other for one, other in zip(theirs, theirs_again, strict=True))


def marked(plane):
    """By hole, the characters that a 5 × 5 × 15 part marks."""
    rows = zip(HOLES, plane.reshape(25, -1), strict=True)
    return {hole: set(np.flatnonzero(row)) for hole, row in rows if row.any()}


@pytest.mark.parametrize("seed", range(3))
def test_each_part_says_what_the_docs_say(seed):
    game, chance, held = env(mode="points"), Random(seed), {}
    game.reset(seed=seed)
    while (seat := (played := game._now.game).turn) is not None:
        now, observation = played.rounds[-1], game.last()[0]
        part = parts(observation["observation"])
        own = {hole: MIRROR[hole] if seat else hole for hole in HOLES}
        cubes = {own[at]: set(sum(cube, ())) for at, cube in now.position.cubes_by_hole().items()}
        known = held.setdefault((now.seal, seat), [])
        known.append(set(now.position.held))

        assert marked(part["board"]) == {h: {f} for h, f in now.position.board(seat).items()}
        assert marked(part["cubes"]) == {h: cube for h, cube in cubes.items() if cube in known}
        assert marked(part["backs"]) == {
            hole: {now.position.shows(1 - seat, MIRROR[hole])} for hole in marked(part["cubes"])
        }
        pushes = [
            (one.hole if one.seat == seat else MIRROR[one.hole], one.seat) for one in now.pushes()
        ]
        assert marked(part["pushers"]) == {hole: {int(by != seat)} for hole, by in pushes}
        recent = [HOLES[plane.argmax()] for plane in part["recent"] if plane.any()]
        assert recent == [hole for hole, _ in pushes[::-1][:8]]
        assert tuple(map(tuple, np.argwhere(np.triu(part["hand"])))) == now.position.hand()
        assert (part["hand"] == part["hand"].T).all()
        assert set(np.flatnonzero(part["cards"])) == set(now.setup.cards[seat])
        assert list(part["score"].sum(axis=1)) == [played.score[seat], played.score[1 - seat]]
        assert part["clock"].sum() == now.length // 20
        game.step(policy(observation, chance))


def test_parts_takes_a_batch():
    game = env()
    game.reset(seed=0)
    both = np.stack([game.observe(agent)["observation"] for agent in game.agents])
    assert (parts(both)["board"][1] == parts(both[1])["board"]).all()


def recording(into):
    def recorder(observation, chance):
        into.append(flat(observation))
        return policy(observation, chance)

    return as_bot(recorder)


def in_training(game, rounds, agent):
    """What the agent observes on its turns, while these pushes are made."""
    observed = []
    for action in actions(rounds):
        if game.agent_selection == agent:
            observed.append(flat(game.last()[0]))
        game.step(action)
    return observed


@pytest.mark.parametrize("mode", ["classic", "points"])
def test_a_policy_sees_in_the_arena_what_it_saw_in_training(dealt, mode):
    observed = []
    entrants = Entrant("policy", lambda: recording(observed)), Entrant("greedy", lambda: greedy)
    expected = []
    for played in list(play(entrants, 2, 0, mode)):
        game = dealt([past.setup for past in played.rounds], played.starter, mode=mode)
        expected += in_training(game, [past.pushes() for past in played.rounds], "player_0")
    assert observed == expected != []


@pytest.mark.parametrize("starter", ["host", "guest"])
async def test_a_policy_sees_on_a_live_server_what_it_saw_in_training(dealt, node, starter):
    observed = []
    async with Client(node.url) as client:
        room = await client.create(bot="easy", starter=starter)
        result = await room.play(recording(observed))
    revealed = msgspec.json.decode(result.deal, type=Deal)
    setup = Setup(revealed.salt, revealed.cards, Position.dealt(revealed.cubes).cubes)
    game = dealt([setup], result.pushes[0].seat)
    assert observed == in_training(game, [result.pushes], "player_0") != []


def test_after_a_gap_an_observation_forgets_the_cubes_and_keeps_the_board():
    game, chance = env(), Random(0)
    game.reset(seed=0)
    for _ in range(6):
        game.step(policy(game.last()[0], chance))
    views = game._now.views[game._now.game.turn]
    whole = parts(game.last()[0]["observation"])
    gapped = parts(Observer().observe([*views[:-3], views[-1]])["observation"])
    assert whole["backs"].any()
    assert not gapped["backs"].any()
    assert all((whole[name] == gapped[name]).all() for name in ("board", "hand"))
    assert (whole["recent"][0] == gapped["recent"][0]).all()


class Choices:
    """Stands in for chance, and notes what a bot would choose between."""

    def choice(self, among):
        self.among = among
        return among[0]


def test_the_example_chooses_between_exactly_the_pushes_that_greedy_does():
    def comparing(views, chance):
        ours, theirs = Choices(), Choices()
        example_bot(views, ours)
        greedy(views, theirs)
        assert {MOVES[action] for action in ours.among} == set(theirs.among)
        return example_bot(views, chance)

    entrants = Entrant("example", lambda: comparing), Entrant("example", lambda: comparing)
    assert sum(game.ply for game in play(entrants, 20, 0, "classic")) > 100
