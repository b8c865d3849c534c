"""The `cubematch` command, as a real process on pipes or at a keyboard."""

import json
import re
import sys
import termios
from contextlib import suppress
from pathlib import Path

from cubematch_client._terminal.wording import words

COMMAND = Path(sys.executable).with_name("cubematch")


class Terminal:
    def __init__(self, process, encoding, keys=None, screen=None):
        self.process = process
        self.encoding = encoding
        self.said = ""
        self._keys = keys or process.stdin
        self._screen = screen or process.stdout

    def type(self, *lines):
        self.press("".join(f"{line}\n" for line in lines))

    def press(self, keys):
        self._keys.write(keys.encode(self.encoding))

    async def prompted(self):
        """Wait until the line editor has drawn its prompt."""
        self.said += (await self._screen.readuntil(b">")).decode(self.encoding)

    def echoes(self):
        """Whether the terminal is in its usual mode, as a shell expects to find it."""
        return bool(termios.tcgetattr(self._keys)[3] & termios.ECHO)

    async def expect(self, pattern):
        while not (found := re.search(pattern, self.said)):
            assert await self._read_line(), f"it ended without saying {pattern!r}:\n{self.said}"
        return found

    async def answer(self, pattern, line):
        await self.expect(pattern)
        self.type(line)

    async def finish(self):
        """The exit status, once it ends by itself."""
        while await self._read_line():
            pass
        assert "Traceback" not in self.said
        return await self.process.wait()

    async def run(self, *lines):
        self.type(*lines)
        self._keys.close()
        return await self.finish()

    async def _read_line(self):
        line = b""
        with suppress(OSError):  # That is how a pseudo-terminal ends.
            line = await self._screen.readline()
        self.said += line.decode(self.encoding).replace("\r\n", "\n")
        return line


def token_in(folder, node):
    return json.loads((folder / "profile.json").read_text())["servers"][node.url]["token"]


def typed(moves):
    return [hole if face is None else f"{words.characters()[face]} {hole}" for hole, face in moves]
