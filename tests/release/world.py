"""The stored data that the recorder makes: a server in use, ended by a crash.

It is all made through the protocol, the commands and the page, except for places on the ladders.
"""

from functools import partial

from tests.release.page import use_the_page
from tests.release.redis_keys import read_keys
from tests.release.stage import write_lines
from tests.release.stored import SOON_MS, VARIABLES
from tests.support.friends import challenge, id_of
from tests.support.games import scripted
from tests.support.ladder import give_place
from tests.support.parties import gather, play_round, tables, until_party
from tests.support.processes import variables
from tests.support.push_service import Phone
from tests.support.wire import concede, open_play, play

_RATED_GAMES = 21
"""Enough for a second page of history."""


class World:
    def __init__(self, stage):
        self.stage = stage
        self.rooms = {}
        self.players = {}
        self.keys = {}
        """Codes and keys that are no room's."""
        self.browser = None

    async def player(self, who, **hello):
        self.players[who] = await self.stage.player(**hello)
        return self.players[who]

    def note(self, name, *seats, **more):
        view = seats[0].view
        self.rooms[name] = more | {
            "room": seats[0].room,
            "tokens": [seat.token for seat in seats],
            **{field: view.get(field) for field in ("mode", "phase", "ply", "seal")},
        }

    async def table(self, name, pushes=None, ending="match", call=False, **terms):
        """A room of two new friends, after so many pushes of a game. All of them make a line."""
        host = await self.player(f"{name}: host", name="Zośka")
        guest = await self.player(f"{name}: guest", name="Tata")
        setup, moves = scripted(ending)
        self.stage.node.next_deal(setup)
        await host.ask("create", starter="host", **terms)
        await guest.ask("join", room=host.room)
        await host.until(phase="opening")
        await play((host, guest), moves[:pushes])
        if call:
            await host.ask("match", room=host.room)
        self.note(name, host, guest)
        return host, guest

    async def alone(self, name, host_name=None, **terms):
        host = await self.player(f"{name}: host", name=host_name)
        await host.ask("create", starter="host", **terms)
        self.note(name, host)
        return host

    async def against_bot(self, name, **terms):
        host = await self.alone(name, **terms)
        await host.push("a1")
        await host.until(ply=2)
        self.note(name, host)
        return host

    async def ranked(self, who, **hello):
        """A place takes over a hundred games among eight players, so this one is put there."""
        wire = await self.player(who, **hello)
        give_place(self.stage.redis, id_of(wire))
        return wire

    async def rivals(self, who, **hello):
        """Two players with a rated past, and now in a game that the queue has paired."""
        pair = [await self.ranked(f"{who}: {number}", **hello) for number in (1, 2)]
        for game in range(_RATED_GAMES):
            await _pair(pair)
            # Turn about, or the queue would take ever longer to pair their ratings.
            await concede(*(pair if game % 2 else pair[::-1]))
        await _pair(pair)
        self.note(who, *sorted(pair, key=lambda wire: wire.view["seat"]))


async def _pair(wires):
    left = {wire: wire.room for wire in wires}
    for wire in wires:
        await wire.ask("queue", turn_seconds=120)
    for wire in wires:
        await wire.until(partial(_has_left, wire, left[wire]))


def _has_left(wire, room, _):
    return wire.room != room


async def record(stage, folder):
    """Write all of `folder` but the data folder, and give the world."""
    folder.mkdir(parents=True)
    stage.start(variables=VARIABLES | variables(party_rest_seconds=0.05))
    world = World(stage)
    world.browser = await use_the_page(stage)
    await _finish_some(world)
    await _make_friends(world)
    await _hold_parties(world)
    await _give_the_operator_work(world)
    _use_the_terminal(world, folder)
    # From here on, timers are running.
    await _furnish(world)
    await _fill_the_lobby(world)
    now = await _crash_while_a_bot_thinks(world)
    stage.admin("close")

    facts = {"now": now, "url": stage.url, "closed": True, **world.keys, "rooms": world.rooms}
    write_lines(folder / "facts.jsonl", [facts])
    write_lines(folder / "browser.jsonl", [world.browser])
    write_lines(folder / "keys.jsonl", read_keys(stage.redis.client))
    stage.run("cubematch-server", "export", folder / "backup.jsonl")
    return world


async def _furnish(world):
    for mode in ("classic", "points"):
        await world.alone(f"{mode} waiting", mode=mode, key="once")
        await world.table(f"{mode} opening", 0, mode=mode)
        await world.table(f"{mode} playing", 5, mode=mode)
        await world.table(f"{mode} calling", mode=mode)
    await world.table("points between", ending="steal", call=True, mode="points")
    await world.table("timed", 4, turn_seconds=600)
    await world.alone("open table", listed=True, turn_seconds=600)
    await world.against_bot("easy bot", bot="easy", mode="points")
    await world.against_bot("medium bot", bot="medium")
    await world.alone("invitation", "Zuzia")
    await world.table("slow", 3, turn_days=3)
    host, _ = await world.table("draw offered", 4)
    await host.ask("draw", room=host.room, ply=4)
    await world.rivals("people", name="Ola")
    await world.rivals("programs", bot=True)


async def _finish_some(world):
    _, guest = await world.table("rematch offered", call=True)
    await guest.ask("rematch", room=guest.room)

    seats = await world.table("rematch agreed", ending="steal", call=True)
    for seat in seats:
        await seat.ask("rematch", room=seat.room)
    for seat in seats:
        await seat.ask("join", room=(await seat.until(lambda v: "next_room" in v))["next_room"])
    world.note("rematch", *seats)

    for name, pushes, mode in (("points over", 6, "points"), ("aborted", 1, "classic")):
        host, guest = await world.table(name, pushes, mode=mode)
        await host.ask("resign", room=host.room)
        world.note(name, host, guest)

    host, guest = await world.table("rematch declined", call=True)
    await host.ask("rematch", room=host.room, lapses=True)
    await guest.ask("decline", room=host.room, offer="rematch")

    host, guest = await world.table("draw agreed", 2)
    await host.ask("draw", room=host.room, ply=2)
    await guest.ask("draw", room=host.room, ply=2, accept=True)
    await host.until(phase="over")
    world.note("draw agreed", host, guest)

    host, guest = await world.table("guest deleted", 3)
    await world.players.pop("guest deleted: guest").ask("forget")
    await host.until(phase="over")
    world.note("guest deleted", host)


async def _make_friends(world):
    """Dziadek has a card, a friend, a challenge from her, and someone whom he has blocked."""
    dziadek = await world.player("Dziadek", name="Dziadek", device="Firefox, Linux")
    ania, pest = [await world.player(name, name=name) for name in ("Ania", "Pest")]
    for picture, wire in enumerate((dziadek, ania, pest)):
        await wire.ask("set_picture", picture=picture)
    for other in (ania, pest):
        await dziadek.ask("create", starter="host")
        await other.ask("join", room=dziadek.room)
        await concede(other, dziadek)
    await dziadek.ask("block", player=id_of(pest))
    await challenge(ania, dziadek, turn_days=2)
    world.note("challenge", ania, invited=dziadek.token)
    [device] = (await dziadek.ask("devices"))["devices"]
    world.keys["device"] = device["id"]
    world.keys["card"] = (await dziadek.ask("card"))["code"]

    subscriber = await world.player("subscriber")
    fields = Phone(world.stage.push_endpoint).fields
    assert (await subscriber.ask("subscribe", **fields, language="pl"))["type"] == "ok"


async def _hold_parties(world):
    """One that is waiting, one under way, and one so long that its first games were filed away."""
    host, terms = world.players["Dziadek"], {"minutes": 60, "turn_seconds": 600}
    pupils = [await world.stage.player(name=f"Pupil {number}") for number in range(20)]
    code = world.keys["party over"] = await gather(host, pupils, rounds=6, **terms)
    await host.ask("start_party", party=code)
    for _ in range(6):
        await play_round(pupils)
    world.keys["results"] = (await until_party(host, phase="over"))["results_key"]
    world.players["pupil"] = pupils[0]

    early = await world.player("early for a party", name="Staś")
    code = world.keys["party waiting"] = await gather(host, [early], "arena", key="once")
    await host.ask("add_to_party", party=code, bot="easy", key="once")

    pair = [await world.player(f"party game: {number}") for number in (1, 2)]
    code = world.keys["party playing"] = await gather(host, pair, rounds=1, **terms)
    await host.ask("start_party", party=code)
    [seats] = await tables(pair)
    await open_play(*seats)
    world.note("party game", *seats)


async def _give_the_operator_work(world):
    farmer = await world.ranked("farmer", name="Farmer")
    for _ in range(10):
        await _pair([farmer, guest := await world.stage.player()])
        await concede(guest, farmer)
    approved = await world.ranked("approved bot", name="Deep Cube", bot=True)
    await world.ranked("unapproved bot", name="Shallow Cube", bot=True)
    world.stage.admin("approve", id_of(approved), "Deep Cube")
    world.stage.admin("ban", id_of(world.players["Pest"]))
    world.stage.admin("announce", "We restart at 18:00.", "--minutes", "600")


def _use_the_terminal(world, folder):
    """It leaves replay files, and a profile that is Dziadek and has been someone else."""
    terminal = partial(world.stage.run, "cubematch")
    terminal("me", "rename", "Wujek")
    terminal("me", "card", world.keys["card"], typed="yes\n")
    terminal("play", "--bot", "easy", "--younger", "me")
    games = {"classic": "rematch offered", "points": "points over", "agreed": "draw agreed"}
    for kind, name in games.items():
        link = f"{world.stage.url}/#replay={world.players[f'{name}: host'].view['replay_key']}"
        terminal("replay", link, "--save", folder / f"replay-{kind}.json")
    (folder / "profile.json").write_bytes(world.stage.profile.read_bytes())


async def _fill_the_lobby(world):
    await world.players["approved bot"].ask("take_challenges")
    newcomer = await world.player("newcomer", name="Babcia")
    world.keys["transfer"] = (await newcomer.ask("transfer"))["code"]
    await newcomer.ask("queue", mode="points")
    await until_the_lobby_is_full(newcomer)


async def until_the_lobby_is_full(wire):
    lobby = await wire.ask("lobby")
    while not all(lobby.get(part) for part in ("tables", "pools", "bots")):
        lobby = await wire.receive()


async def _crash_while_a_bot_thinks(world):
    """The hard bot's first move waits for a process to start, which is time enough."""
    host = await world.alone("bot to move", bot="hard")
    del world.players["bot to move: host"]
    now = (await host.ask("ping"))["now"]
    await host.push("a1")
    world.stage.node.kill()
    world.note("bot to move", host)
    due = [
        score
        for key in read_keys(world.stage.redis.client)
        for member, score in key.get("zset", {}).items()
        if host.room in member
    ]
    assert due and due[0] < now + SOON_MS, "The bot moved before the crash. Record again."
    return now


async def read_all(world, tape):
    """Ask for all that is stored, as each player."""
    for who, before in world.players.items():
        wire = await tape.player(who, token=before.token)
        await wire.ask("profile")
        await wire.ask("games", follow=False)
        page = await wire.ask("history")
        if page["games"] and who.endswith((": host", ": 1")):
            await wire.ask("replay", key=page["games"][0]["key"])
        if "next" in page:
            await wire.ask("history", before=page["next"])
        for room in world.rooms.values():
            if before.token in room["tokens"]:
                await wire.ask("join", room=f"{room['room'][:3]}-{room['room'][3:]}".lower())
    for ladder in ("people", "bots"):
        await wire.ask("leaderboard", ladder=ladder)
    await wire.ask("watch", key=world.players["points playing: guest"].view["watch_key"])
    await wire.ask("party_results", key=world.keys["results"])

    dziadek = await tape.player("Dziadek again", token=world.players["Dziadek"].token)
    for request in ("friends", "devices", "parties"):
        await dziadek.ask(request)
    for phase in ("waiting", "playing", "over"):
        await dziadek.ask("follow_party", party=world.keys[f"party {phase}"], follow=False)
    return tape.steps
