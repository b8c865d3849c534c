"""Output that scrolls, so that it reads the same in a terminal, a pipe or a screen reader."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
from rich.console import Console
from rich.text import Text

from cubematch_client._terminal.console.keyboard import PROMPT, drop_half_typed
from cubematch_client._terminal.wording.text import phrase, plain

PAUSE_SECONDS = 0.7


class Screen:
    def __init__(self, *, as_json: bool = False) -> None:
        self.as_json = as_json
        """If so, the standard output carries only `dump`'s lines."""
        self.make_way: Callable[[], None] | None = None
        """Set while an editor draws the prompt, to have it step aside."""
        self._out = Console(soft_wrap=True, stderr=as_json)
        self._errors = Console(soft_wrap=True, stderr=True)
        self._prompting = False

    def show(self, *lines: Text | None) -> None:
        """Print lines, where None is a blank one."""
        for line in lines:
            self.end_prompt()
            self._out.print(line or Text())

    def say(self, key: str, /, **values: object) -> None:
        self.show(phrase(key, **values))

    def dump(self, **fields: object) -> None:
        """One line of JSON. It is ASCII, so a terminal finds nothing in it to obey."""
        Console().out(json.dumps(msgspec.to_builtins(fields)), highlight=False)

    def complain(self, text: Text) -> None:
        self.end_prompt()
        self._errors.print(text)

    def interject(self, key: str, /, **values: object) -> None:
        with self.interruption():
            self.say(key, **values)

    @contextmanager
    def interruption(self) -> Iterator[None]:
        """Say something while the player may be typing, and give them their prompt back."""
        prompting = self._prompting
        yield
        if prompting:
            self.prompt()

    def prompt(self) -> None:
        if not (self._prompting or self.make_way):
            self._out.print(Text(PROMPT), end="")
            self._prompting = True

    def answered(self, line: str, *, echoed: bool) -> None:
        """Finish the prompt's line with what was typed, unless the terminal has done so."""
        if self.make_way:
            self.show(Text(PROMPT).append(plain(line)))
        elif not (echoed and self._out.is_terminal):
            self.prompt()
            self._out.print(plain(line))
        self._prompting = False

    async def pause(self) -> None:
        """A beat, for a person to follow what happens. A pipe needs none."""
        if self._out.file.isatty():
            await asyncio.sleep(PAUSE_SECONDS)

    def end_prompt(self) -> None:
        if self.make_way:
            self.make_way()
        elif self._prompting:
            self._out.print()
            drop_half_typed()
            self._prompting = False
