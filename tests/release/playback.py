"""Playing a tape to today's server, which may say more than it did, but nothing less or other."""

import json
import re

from tests.release.stage import PINNED, read_lines
from tests.release.tape import PUSH_ENDPOINT, SteadyWire
from tests.spec.support import setup_of

_NAMED_BLANK = re.compile(r"<\w+ \d+>")


class Broken(AssertionError):
    """A client that was written for the release would notice this."""


class Vocabulary:
    """All that a release is known to have said. Whatever else a server says is an addition."""

    def __init__(self, frames):
        self._kinds = {_kind(frame) for frame in frames}
        self._fields = {field for frame in frames for field in _fields(frame["type"], frame)}

    @classmethod
    def of(cls, release):
        folder = PINNED / release
        tapes = [*folder.glob("exchanges/*.jsonl"), folder / "stored/reading.jsonl"]
        steps = [step for tape in tapes for step in read_lines(tape)]
        return cls([step["receive"] for step in steps if "receive" in step])

    def is_news(self, frame):
        """Whether an old client passes over this frame, having applied any patch in it."""
        return _kind(frame) not in self._kinds and "re" not in frame

    def has(self, owner, field):
        return (owner, field) in self._fields


class Playback:
    def __init__(self, stage, vocabulary):
        self._stage = stage
        self._vocabulary = vocabulary
        self._wires = {}
        self._filled = {}

    async def play(self, steps):
        for line, step in enumerate(steps, 1):
            try:
                await self._take(step)
            except (Broken, TimeoutError) as fault:
                raise Broken(f"line {line}: {str(fault) or 'nothing came'}\n{step}") from None

    def compare(self, pinned, frame):
        self._compare(pinned, frame, [pinned["type"]])

    async def _take(self, step):
        if (who := step.get("who")) and who not in self._wires:
            self._wires[who] = await self._stage.connect(SteadyWire)
        wire = self._wires.get(who)
        match step:
            case {"start": pace, "variables": variables}:
                self._stage.start(pace, variables)
                self._filled[PUSH_ENDPOINT] = self._stage.push_endpoint
            case {"deal": text}:
                self._stage.node.next_deal(setup_of(text))
            case {"stop": what}:
                self._stage.stop(what)
            case {"admin": words}:
                self._stage.admin(*map(self._fill, words))
            case {"send": str(text)}:
                await wire.socket.send(text)
            case {"send": request}:
                await wire.socket.send(self._fill(json.dumps(request)))
            case {"receive": pinned}:
                while self._vocabulary.is_news(frame := await wire.receive()):
                    pass
                self.compare(pinned, frame)
            case {"meets": pinned}:
                await wire.meet()
                self._compare(pinned, {"room": wire.room, "view": wire.view}, ["room"])
            case {"closed": code}:
                self._compare(code, await wire.close_code(), ["the close code"])
            case {"hang_up": True}:
                await wire.close()
            case _:
                raise ValueError(f"{step} is no step of a tape")

    def _fill(self, text):
        return _NAMED_BLANK.sub(lambda blank: self._filled[blank[0]], text)

    def _compare(self, pinned, value, path):
        where = ".".join(path)
        if isinstance(pinned, dict) and isinstance(value, dict):
            for field in pinned:
                if field not in value:
                    raise Broken(f"{where} has lost `{field}`")
                self._compare(pinned[field], value[field], [*path, field])
            # Leaving a field out means something too: no winner, no hand, a hole that is empty.
            for field in value.keys() - pinned.keys():
                if self._vocabulary.has(_owner(path[-1]), field):
                    raise Broken(f"{where} has `{field}`, which was left out here")
        elif isinstance(pinned, list) and isinstance(value, list) and len(pinned) == len(value):
            for pinned_item, item in zip(pinned, value, strict=True):
                self._compare(pinned_item, item, path)
        elif not self._fits(pinned, value):
            raise Broken(f"{where} is {value!r}, and was {pinned!r}")

    def _fits(self, pinned, value):
        if pinned in ("<text>", "<number>"):
            return type(value) is (str if pinned == "<text>" else int)
        if isinstance(pinned, str) and _NAMED_BLANK.fullmatch(pinned):
            if isinstance(value, str) and value not in self._filled.values():
                self._filled.setdefault(pinned, value)
            return pinned in self._filled and self._filled[pinned] == value
        return type(value) is type(pinned) and value == pinned


def _kind(frame):
    return frame["type"], frame.get("event")


def _owner(field):
    return "view" if field == "patch" else field


def _fields(owner, value):
    if isinstance(value, list):
        for item in value:
            yield from _fields(owner, item)
    elif isinstance(value, dict):
        for field, item in value.items():
            yield owner, field
            yield from _fields(_owner(field), item)
