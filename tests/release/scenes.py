"""The exchanges that the recorder tapes. Only their tapes are tests, so these may change freely."""

from tests.support.games import scripted
from tests.support.push_service import Phone
from tests.support.wire import online, play

SCENES = {}


def scene(act):
    SCENES[act.__name__] = act
    return act


async def _table(tape, setup, number="", **terms):
    host = await tape.player(f"host{number}", name="Zosia")
    guest = await tape.player(f"guest{number}")
    tape.deal(setup)
    await host.ask("create", starter="host", **terms)
    await guest.ask("join", room=host.room)
    await host.until(phase="opening")
    return host, guest


@scene
async def greeting(tape):
    tape.start()
    wire = await tape.connect("phone")
    await wire.ask("ping")
    await wire.ask("hello", protocols=[0])
    await wire.ask("hello", protocols=[1], token="")
    await wire.ask("hello", protocols=[1], transfer="WRONG")
    await wire.ask("hello", protocols=[0, 1], token=None, name="Żaneta", not_a_field=[{}])
    await wire.ask("hello", protocols=[1])
    await wire.ask("ping", id="any text")
    await wire.ask("not_a_request")
    await wire.ask("create", turn_seconds=-1)
    await wire.ask("push")
    for text in ('{"type":"ping"}', "not JSON", "[]"):
        await wire.say(text)
        await wire.receive()

    await wire.ask("profile")
    await wire.ask("rename", name="")
    await wire.ask("rename", name="<b>Ola</b>")
    await wire.ask("leaderboard", ladder="bots")
    await wire.ask("history")
    code = (await wire.ask("transfer"))["code"]
    tablet = await tape.player("tablet", transfer=code)
    late = await tape.connect("late")
    await late.ask("hello", protocols=[1], transfer=code)
    await tablet.ask("forget")
    await tablet.close_code()
    await wire.close_code()
    await late.ask("hello", protocols=[1], token=wire.token)


@scene
async def classic(tape):
    tape.start()
    setup, moves = scripted("match")
    host, guest = seats = await _table(tape, setup, key="once")
    room = host.room
    await host.ask("create", starter="host", key="once")
    await guest.push("a1")
    await host.push("b2")
    await host.push("a1", 0)
    await play(seats, moves[:1])
    await host.ask("push", room=room, ply=0, hole="a1")
    await host.ask("push", room=room, ply=0, hole="b2")
    faces = [face for pair in guest.view["hand"] for face in pair]
    await guest.push("e1", faces[0])
    await guest.push("c3", min(set(range(15)) - set(faces)))
    await guest.ask("match", room=room)
    await guest.ask("rematch", room=room)
    await play(seats, moves[1:2], start=1)
    await host.push("a1", host.view["hand"][0][0])

    friend = await tape.player("friend")
    await friend.ask("join", room=room)
    await friend.ask("join", room="no room")
    await friend.ask("watch", key=guest.view["watch_key"])
    await friend.ask("resign", room=room)
    await play(seats, moves[2:], start=2)
    await host.ask("match", room=room, ply=len(moves))
    await host.ask("match", room=room)
    await guest.until(phase="over")
    await friend.until(phase="over")
    await friend.ask("leave", room=room)
    await guest.ask("resign", room=room)
    await guest.push("c3", 0)

    await guest.ask("history")
    await guest.ask("history", before=guest.view["replay_key"])
    await friend.ask("replay", key=guest.view["replay_key"])
    await friend.ask("replay", key="no game")
    await guest.ask("rematch", room=room)
    await guest.ask("rematch", room=room)
    tape.deal(setup)
    await host.ask("rematch", room=room)
    await guest.until(lambda view: "next_room" in view)
    await host.ask("join", room=host.view["next_room"])


@scene
async def resuming(tape):
    tape.start()
    setup, moves = scripted("match")
    host, guest = await _table(tape, setup, turn_seconds=600)
    room = host.room
    await play((host, guest), moves[:2])
    await guest.close()
    await host.until(lambda view: online(view) == [True, False])
    guest = await tape.player("guest again", token=guest.token)
    await guest.ask("resign", room=room)
    await guest.ask("join", room=room)
    await guest.ask("push", room=room, ply=1, hole=moves[1].hole, face=moves[1].face)
    await guest.ask("leave", room=room)
    await guest.ask("join", room=room)
    await guest.ask("resign", room=room)
    await host.until(phase="over")


@scene
async def points(tape):
    tape.start("hasty")
    setup, moves = scripted("steal")
    host, guest = seats = await _table(tape, setup, mode="points")
    tape.deal(scripted("match")[0])
    await play(seats, moves)
    for seat in seats:
        await seat.until(phase="opening")
    await host.ask("match", room=host.room, ply=len(moves))
    await guest.push("a1")
    await host.ask("resign", room=host.room)
    await guest.until(phase="over")
    await guest.ask("history")
    await guest.ask("replay", key=guest.view["replay_key"], round=0)
    await guest.ask("replay", key=guest.view["replay_key"], round=1)


@scene
async def house_bots(tape):
    tape.start()
    wire = await tape.player("player")
    for level in ("easy", "medium", "hard"):
        tape.deal(scripted("match")[0])
        await wire.ask("create", bot=level, starter="guest")
        await wire.until(ply=1)
        await wire.ask("resign", room=wire.room)
    tape.deal(scripted("match")[0])
    await wire.ask("rematch", room=wire.room)
    await wire.ask("join", room=wire.view["next_room"])


@scene
async def lobby(tape):
    tape.start()
    tape.numbers.add("turn")  # It is tossed for.
    person, other = await tape.player("person"), await tape.player("other", name="Ola")
    program = await tape.player("program", bot=True)
    await person.ask("lobby")
    await program.ask("create", listed=True, mode="points", turn_seconds=60, starter="toss")
    await person.receive()
    await other.ask("queue", mode="points", turn_seconds=100)
    await person.receive()
    await person.ask("lobby", follow=False)
    await other.ask("unqueue")
    await program.ask("resign", room=program.room)

    for opponent, wish in ((other, {}), (program, {"bots": True})):
        tape.deal(scripted("match")[0])
        await person.ask("queue", turn_seconds=120, **wish)
        await opponent.ask("queue", turn_seconds=120)
        await person.meet()
        await opponent.meet()
        await person.ask("queue")
        await person.ask("unqueue")
        await person.ask("resign", room=person.room)
        await opponent.until(phase="over")
    await person.ask("queue")


@scene
async def invitations(tape):
    tape.start()
    host, guest = await tape.player("host", name="Zosia"), await tape.player("guest")
    await host.ask("set_picture", picture=3)
    await host.ask("create", starter="host", turn_seconds=600)
    room = host.room
    await guest.ask("peek", room=room)
    tablet = await tape.player("tablet", token=host.token)
    await tablet.ask("games")
    tape.deal(scripted("match")[0])
    await guest.ask("join", room=room)
    await tablet.receive()
    await tablet.ask("games", follow=False)
    await host.until(phase="opening")
    await guest.ask("claim", room=room)
    await host.ask("unshare", room=room, key=host.view["watch_key"])
    await host.ask("resign", room=room)
    await host.ask("rematch", room=room, lapses=True)
    await guest.until(rematch=[0])
    await guest.ask("decline", room=room, offer="rematch", ply=0)
    await host.ask("rematch", room=room)
    await tablet.ask("forget")
    await guest.until(lambda view: view["players"][0].get("deleted") and not online(view)[0])
    await guest.ask("rematch", room=room)


@scene
async def friends(tape):
    tape.start()
    setup, moves = scripted("match")
    host, guest = seats = await _table(tape, setup, turn_days=3)
    room, friend = host.room, guest.player["id"]
    await host.ask("create", opponent=friend)
    await play(seats, moves[:2])
    for reaction in ("wave", "clap", "wow"):
        await host.ask("react", room=room, reaction=reaction)
        await guest.receive()
    await host.ask("react", room=room, reaction="oops")
    await guest.ask("draw", room=room, ply=2, accept=True)
    await host.ask("draw", room=room, ply=2)
    await guest.until(draw_offer=0)
    await guest.ask("decline", room=room, offer="draw", ply=2)
    await guest.ask("draw", room=room, ply=2)
    await host.until(draw_offer=1)
    await host.ask("draw", room=room, ply=2, accept=True)
    await guest.until(phase="over")
    await host.ask("history")

    await host.ask("create", opponent=friend, turn_days=1)
    await guest.ask("games", follow=False)
    await guest.ask("friends")
    await guest.ask("decline", room=host.room, offer="challenge")
    await host.until(phase="over")
    for request in ("block", "unblock", "unfriend"):
        await host.ask(request, player=friend)
        await host.ask("friends")


@scene
async def devices(tape):
    tape.start()
    phone = await tape.player("phone", device="Safari, iPhone")
    [own] = (await phone.ask("devices"))["devices"]
    await phone.ask("sign_out", device=own["id"])
    tablet = await tape.player("tablet", card=(await phone.ask("card"))["code"])
    await tablet.ask("sign_out", device=own["id"])
    await phone.close_code()


@scene
async def parties(tape):
    """Unasked frames come by the clock, so nobody follows a party while it changes."""
    tape.start(CUBEMATCH_PLAYERS_PER_PARTY="2", CUBEMATCH_PARTIES_PER_HOST="1")
    host, pest = await tape.player("host"), await tape.player("pest", name="Jan")
    player = await tape.player("player", name="Ola")
    terms = {"rounds": 2, "minutes": 60, "mode": "classic", "turn_seconds": 600, "key": "once"}
    code = (await host.ask("create_party", format="rounds", **terms))["party"]
    await host.ask("follow_party", party=code, follow=False)
    await host.ask("create_party", format="arena")
    await host.ask("start_party", party=code)
    await host.ask("add_to_party", party=code, bot="easy", key="first")

    await pest.ask("join_party", party="no party")
    await pest.ask("join_party", party=code)
    await pest.ask("follow_party", party=code, follow=False)
    await pest.ask("start_party", party=code)
    await player.ask("join_party", party=code)
    await host.ask("rename_in_party", party=code, player=pest.player["id"], name="Ola")
    await host.ask("remove_from_party", party=code, player=pest.player["id"])
    await pest.ask("join_party", party=code)
    await pest.ask("leave_party", party=code)
    await host.ask("lock_party", party=code, locked=True)
    await player.ask("join_party", party=code)
    await host.ask("lock_party", party=code, locked=False)

    await player.ask("join_party", party=code)
    tape.deal(scripted("match")[0])
    await host.ask("start_party", party=code)
    await player.meet()
    await host.ask("pause_party", party=code, paused=True)
    key = (await host.ask("end_party", party=code))["results_key"]
    await host.ask("parties")
    await pest.ask("party_results", key=key, page=0)


@scene
async def bots_in_the_lobby(tape):
    tape.start()
    program = await tape.player("program", bot=True)
    await program.ask("take_challenges")
    await program.ask("take_challenges", stop=True)
    await program.ask("queue", house_bots=False)
    await program.ask("unqueue")
    person = await tape.player("person")
    await person.ask("take_challenges")
    await person.ask("queue", house_bots=True)


@scene
async def notifications(tape):
    tape.start(CUBEMATCH_PUSH_CONTACT="mailto:operator@example.org")
    phone = await tape.player("phone")
    subscription = Phone(tape.push_endpoint).fields
    await phone.ask("subscribe", **subscription, language="pl")
    await phone.ask("unsubscribe")
    await phone.ask("subscribe", **subscription | {"endpoint": "no address"}, language="pl")


@scene
async def the_operator(tape):
    tape.start()
    wire = await tape.player("player")
    tape.admin("announce", "We restart at 18:00.", "--minutes", "30")
    await wire.receive()
    tape.admin("close")
    await wire.receive()
    await wire.ask("create")
    tape.admin("announce", "--clear")
    await wire.receive()
    tape.admin("open")
    await wire.receive()

    await wire.ask("queue")
    tape.admin("ban", wire.player["id"])
    await wire.receive()
    await wire.ask("queue")


@scene
async def limits(tape):
    tape.start(CUBEMATCH_ROOMS_PER_PLAYER="1", CUBEMATCH_GUESTS_PER_HOUR="1")
    wire = await tape.player("player")
    await wire.ask("create")
    await wire.ask("create")
    second = await tape.connect("second")
    await second.ask("hello", protocols=[1])
    await second.say(" " * 4097)
    await second.close_code()
    tape.stop("store")
    await wire.ask("profile")
    tape.stop("node")
    await wire.close_code()
