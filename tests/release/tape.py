"""Writing down what passes between a server and its clients.

A tape has a step to a line:

    {"start": "…", "variables": {…}}   a node starts, at this pace
    {"deal": "…"}                      its next deal is this one
    {"stop": "store" | "node"}
    {"admin": ["…", …]}                the operator runs this command
    {"who": "…", "send": {…} | "…"}    a connection, opened when it is first named, sends this
    {"who": "…", "receive": {…}}       or gets this frame next
    {"who": "…", "meets": {…}}         or is paired, and has this room and view once both are there
    {"who": "…", "closed": 1000}       or is closed by the server
    {"who": "…", "hang_up": true}

What differs from run to run is left blank. `<text>` and `<number>` stand for any, and a blank such
as `<room 1>` for the same string wherever it comes.
"""

import json
from collections import Counter

from tests.support.wire import Wire, online

_NUMBERS = {"now", "seq", "deadline", "ended", "expires", "retry_ms", "delay_ms"}
_NUMBERS |= {"moved", "claim_at", "seen", "card_made", "starts", "ends", "created", "until"}
_NUMBERS |= {"games_needed", "opponents_needed", "rating_needed"}  # The ladders' rules are private.
_OPAQUE = {
    "id": "player",
    "opponent": "player",
    "challenged": "player",
    "token": "token",
    "room": "room",
    "rooms": "room",
    "next_room": "room",
    "watch_key": "key",
    "replay_key": "key",
    "next_key": "key",
    "key": "key",
    "party": "party",
    "results_key": "key",
    "push_key": "key",
}

PUSH_ENDPOINT = "<endpoint 1>"


class SteadyWire(Wire):
    async def receive(self):
        frame = await super().receive()
        # Two moves in one millisecond have the same deadline, and so none in the patch.
        if "patch" in frame and "deadline" in self.view:
            frame["patch"].setdefault("deadline", self.view["deadline"])
        return frame

    async def meet(self):
        """Read until both seats are online in a new room. Either may come first, by chance."""
        old = self.room
        while self.room == old or not all(online(self.view)):
            await SteadyWire.receive(self)


class TapedWire(SteadyWire):
    tape = who = None

    async def send(self, type, **fields):
        request = {"type": type, "id": next(self._ids), **fields}
        await self.say(request)
        return request["id"]

    async def say(self, message):
        """Send an object as it is, or a text."""
        self.tape.sent(self.who, message)
        await self.socket.send(message if isinstance(message, str) else json.dumps(message))

    async def receive(self):
        frame = await super().receive()
        self.tape.received(self.who, frame)
        return frame

    async def meet(self):
        await super().meet()
        self.tape.met(self.who, self.room, self.view)

    async def close_code(self):
        self.tape.steps.append({"who": self.who, "closed": (code := await super().close_code())})
        return code

    async def close(self):
        self.tape.steps.append({"who": self.who, "hang_up": True})
        await super().close()


class Tape:
    """With `stored`, ids, keys, names and dates come from stored data, and so are kept."""

    def __init__(self, stage, *, stored=False):
        self.steps = []
        self.numbers = _NUMBERS - ({"ended"} if stored else set())
        """The fields whose numbers are left blank."""
        self.push_endpoint = stage.push_endpoint
        self._stage = stage
        self._stored = stored
        self._blanks = {stage.push_endpoint: PUSH_ENDPOINT}
        self._kinds = Counter()
        self._chosen_names = set()

    def start(self, pace="still", **variables):
        self.steps.append({"start": pace, "variables": variables})
        self._stage.start(pace, variables)

    def deal(self, setup):
        self.steps.append({"deal": setup.text()})
        self._stage.node.next_deal(setup)

    def stop(self, what):
        self.steps.append({"stop": what})
        self._stage.stop(what)

    def admin(self, *words):
        self.steps.append({"admin": [self._blanks.get(word, word) for word in words]})
        self._stage.admin(*words)

    async def connect(self, who):
        wire = await self._stage.connect(TapedWire)
        wire.tape, wire.who = self, who
        return wire

    async def player(self, who, **hello):
        wire = await self.connect(who)
        await wire.hello(**hello)
        return wire

    def sent(self, who, message):
        if isinstance(message, dict):
            self._chosen_names.add(message.get("name"))
            message = {
                field: self._blanks.get(value, value) if isinstance(value, str) else value
                for field, value in message.items()
            }
        self.steps.append({"who": who, "send": message})

    def received(self, who, frame):
        blanked = self._blanked(None, frame)
        if frame["type"] in ("transfer", "card"):
            blanked["code"] = self._blank(frame["type"], frame["code"])
        for anchor in blanked.get("anchors", ()):
            anchor["rating"] = "<number>"  # It follows how the house bot plays.
        self.steps.append({"who": who, "receive": blanked})

    def met(self, who, room, view):
        self.steps.append({"who": who, "meets": self._blanked(None, {"room": room, "view": view})})

    def _blanked(self, field, value):
        match value:
            case dict():
                return {name: self._blanked(name, item) for name, item in value.items()}
            case list():
                return [self._blanked(field, item) for item in value]
            case int() if field in self.numbers:
                return "<number>"
            case str() if field == "message":
                return "<text>"
            case str() if self._stored:
                return value
            case str() if (
                field in ("name", "public_name", "host") and value not in self._chosen_names
            ):
                return "<text>"
            case str() if field in _OPAQUE:
                return self._blank(_OPAQUE[field], value)
            case str():  # A field that is not listed may repeat an id, a code or a key.
                return self._blanks.get(value, value)
        return value

    def _blank(self, kind, value):
        if value not in self._blanks:
            self._kinds[kind] += 1
            self._blanks[value] = f"<{kind} {self._kinds[kind]}>"
        return self._blanks[value]
