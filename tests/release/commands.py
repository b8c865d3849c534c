"""Each command's exit statuses, and the shape of what it prints for scripts.

The commands run in order, against a node that has the release's stored data. A step is one line:

    {"run": "cubematch me --json", "status": 0, "json": ["player.name is text", …]}

It may also have what is `typed`, `interrupt` for a Ctrl-C, and a name that the output `shows`.
`$URL` is the node, `$NOBODY` a port that refuses connections, and `$PINS` the release's folder.
"""

import json
import shlex
import socket
import sys
from contextlib import asynccontextmanager
from string import Template

from typer.main import get_command

from tests.release.launcher import programs
from tests.release.playback import Broken
from tests.release.stored import facts_of, open_to_new_games, opened
from tests.release.world import until_the_lobby_is_full
from tests.support.friends import id_of

_NO_SERVER = "--server http://127.0.0.1:$NOBODY"
_NO_REDIS = "--redis redis://127.0.0.1:$NOBODY"

_KINDS = {str: "text", int: "a number", float: "a number", bool: "true or false", list: "a list"}


@asynccontextmanager
async def runner(pins, scratch):
    """Gives a function that runs a step, checks it, and gives the shape of its JSON."""
    async with opened(pins, "redis-keys", scratch) as stage:
        await _fill_the_lobby(stage, facts_of(pins))
        with socket.socket() as held:
            held.bind(("127.0.0.1", 0))
            places = {"URL": stage.url, "PORT": stage.port, "NOBODY": held.getsockname()[1]}
            places |= {"PINS": pins, "PYTHON": sys.executable}
            yield lambda step: _run(step, stage, places)


async def _fill_the_lobby(stage, facts):
    open_to_new_games(stage, facts)
    table = facts["rooms"]["open table"]
    await (await stage.player(token=table["tokens"][0])).ask("join", room=table["room"])
    await (await stage.player(bot=True)).ask("take_challenges")
    await (waiter := await stage.player()).ask("queue", mode="points", turn_seconds=10)
    await until_the_lobby_is_full(waiter)


def _run(step, stage, places):
    words = [Template(word).substitute(places) for word in shlex.split(step["run"])]
    ended = stage.attempt(*words, typed=step.get("typed", ""), interrupt="interrupt" in step)
    if ended.status != step["status"] or "Traceback" in ended.stderr:
        raise Broken(f"`{step['run']}` should exit with {step['status']}: {ended}")
    if step.get("shows", "") not in ended.stdout:
        raise Broken(f"`{step['run']}` should show {step['shows']}: {ended}")
    if "json" not in step:
        return None
    found = {fact for value in _values(ended.stdout) for fact in shape(value)}
    if lost := set(step["json"]) - found:
        raise Broken(f"`{step['run']}` no longer prints {sorted(lost)}")
    return sorted(found)


def _values(text):
    """One JSON value, or one to a line."""
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.splitlines()]


def shape(value, path=""):
    yield path or "."
    if isinstance(value, dict):
        for key, item in value.items():
            yield from shape(item, f"{path}.{key}")
    elif value is not None:
        yield f"{path or '.'} is {_KINDS[type(value)]}"
        for item in value if isinstance(value, list) else ():
            yield from shape(item, f"{path}[]")


def every_command():
    def below(words, command):
        yield words
        for name, inner in getattr(command, "commands", {}).items():
            yield from below(f"{words} {name}", inner)

    for name, (module, _) in programs().items():
        yield from below(name, get_command(module.app))


async def record(world, pins, scratch):
    """The statuses are those in the manual. Recording fails if the code gives another."""
    # The lists come first, because the lobby's players answer no ping while commands run.
    steps = [*_terminal(world), *_server(), *_admin(world), *_changing_player(world)]
    steps += [_step(2, f"{command} --no-such-flag") for command in every_command()]
    async with runner(pins, scratch) as run:
        return [step | {"json": found} if (found := run(step)) else step for step in steps]


def _step(status, line, **more):
    return {"run": line, "status": status, **more} | ({"json": []} if "--json" in line else {})


def _terminal(world):
    def step(status, line, **more):
        return _step(status, f"cubematch {line}", **more)

    rooms, keys = {name: room["room"] for name, room in world.rooms.items()}, world.keys
    watch = world.players["classic playing: host"].view["watch_key"]
    over = world.players["rematch offered: host"].view

    yield step(0, "--version")
    lists = ("games", "lobby", "leaderboard", "leaderboard --bots", "history", "friends", "parties")
    for line in (*lists, f"parties $URL/#results={keys['results']}", "me", "me devices"):
        yield step(0, f"{line} --json")
        yield step(1, f"{line.replace('$URL/#', 'http://127.0.0.1:$NOBODY/#')} {_NO_SERVER}")
    yield step(130, "lobby --live", interrupt=True)
    yield step(130, "games --live", interrupt=True)
    yield step(2, "history --page 0")
    yield step(2, "lobby --server ftp://")

    yield step(0, "play --bot easy --younger me", typed="resign\nyes\n")
    yield step(0, f"play $URL/#{rooms['classic waiting']}")
    yield step(0, f"play $URL/#party={keys['party waiting']}", typed="quit\n")
    yield step(0, f"decline {rooms['challenge']}")
    yield step(0, "play --friend Ania --turn-days 1")
    yield step(1, f"play {rooms['classic playing']}")
    yield step(1, "play 222222")
    yield step(1, "play 22222222")
    yield step(1, f"play --bot easy {_NO_SERVER}")
    yield step(1, "decline 222222")
    yield step(2, "play --bot impossible")
    yield step(2, "play --friend Nobody")
    yield step(2, "play --quick --turn-days 1")
    yield step(2, "play no-code")
    yield step(0, f"watch $URL/#watch={over['watch_key']}", shows="Zośka")
    yield step(130, f"watch $URL/#watch={watch}", interrupt=True)
    yield step(1, f"watch $URL/#watch={'2' * len(watch)}")

    yield step(0, f"replay $URL/#replay={over['replay_key']} --save saved.json")
    yield step(1, "replay $PINS/stored/replay-points.json --save saved.json")
    yield step(0, "replay saved.json")
    yield step(1, "replay $PINS/theme/notes.txt")
    yield step(1, f"replay $URL/#replay={'2' * len(over['replay_key'])}")

    yield step(0, "friends unblock Pest")
    yield step(0, "friends block Pest")
    yield step(1, "friends remove Ania", typed="no\n")
    yield step(0, "friends remove Ania", typed="yes\n")
    yield step(2, "friends block Nobody")

    yield step(0, "load --server $URL --tables 1 --seconds 1")
    yield step(1, f"load {_NO_SERVER} --tables 1 --seconds 1")
    yield step(2, "load --tables 0")


def _changing_player(world):
    def step(status, line, **more):
        return _step(status, f"cubematch me {line}", **more)

    yield step(0, "picture Fox")
    yield step(2, "picture Nobody")
    yield step(0, "rename Dziadzio")
    yield step(0, "transfer")
    yield step(0, f"sign-out {world.keys['device']}")
    yield step(0, "switch", typed="yes\n")
    yield step(0, "--json", shows="Wujek")
    yield step(0, "card")
    yield step(1, f"card {'2' * 32}", typed="yes\n")
    yield step(0, f"card $URL/#card={world.keys['card']}", typed="yes\n", shows="Dziadzio")
    yield step(1, f"transfer {'2' * 12}", typed="yes\n")
    yield step(
        0, f"transfer $URL/#transfer={world.keys['transfer']}", typed="yes\n", shows="Babcia"
    )
    yield step(1, "delete", typed="no\n")
    yield step(0, "delete", typed="yes\n")


def _server():
    def step(status, line, **more):
        return _step(status, f"cubematch-server {line}", **more)

    yield step(0, "--version")
    yield step(0, "--port 0", interrupt=True)
    yield step(1, "--port $PORT")
    yield step(1, f"--port 0 {_NO_REDIS}")
    yield step(2, "--port none")

    yield step(0, "export backup.jsonl")
    yield step(1, "export backup.jsonl")
    yield step(0, "export backup.jsonl --replace")
    yield step(1, f"export other.jsonl {_NO_REDIS}")
    yield step(0, "import backup.jsonl")
    yield step(1, "import $PINS/theme/notes.txt")
    yield step(1, "import missing.jsonl")
    yield step(0, "export-games --since 2000-01-01", json=[])
    yield step(1, f"export-games --since today {_NO_REDIS}")
    yield step(2, "export-games --since whenever")

    yield step(0, "arena easy random --games 2 --save games")
    yield step(2, "arena easy random --games 2 --save games")
    yield step(2, "arena easy nobody")
    yield step(1, "arena easy $PINS/programs/cheat.py:cheat --games 2")
    yield step(0, "conform --only host -- $PYTHON $PINS/programs/bot.py")
    yield step(1, "conform --only host -- $PYTHON -c pass")
    yield step(2, "conform --only nothing -- $PYTHON -c pass")


def _admin(world):
    def step(status, line, **more):
        return _step(status, f"cubematch-server admin {line}", **more)

    names = ("Dziadek", "Ania", "Pest", "farmer", "unapproved bot")
    dziadek, ania, pest, farmer, bot = (id_of(world.players[name]) for name in names)

    for line in ("stats", "find dziadek", "find nobody", "bans", "suspects", "bot-names", "log"):
        yield step(0, f"{line} --json")
    for player in (dziadek, farmer):
        yield step(0, f"show {player} --json")
    yield step(0, f"export {dziadek}", shows="Dziadek")
    yield step(1, f"stats {_NO_REDIS}")

    yield step(1, f"delete {pest}")
    yield step(1, f"reset-rating {farmer}")
    yield step(1, f"approve {bot} 'Another name'")
    changes = (
        *(f"{command} {ania}" for command in ("ban", "unban")),
        *(f"rename {ania} Anna", f"reset-rating {farmer} --yes", f"delete {pest} --yes"),
        *(f"approve {bot} 'Shallow Cube'", f"unapprove {bot}"),
        *("announce Hello --minutes 5", "announce --clear", "close"),
    )
    yield from (step(0, f"{line} --json") for line in changes)
    yield _step(1, "cubematch play --bot easy")
    yield step(0, "open --json")

    for command in ("show", "export", "ban", "unapprove", "delete --yes", "reset-rating --yes"):
        yield step(1, f"{command} p_nobody")
    yield step(1, "rename p_nobody Anna")
    yield step(2, "announce")
