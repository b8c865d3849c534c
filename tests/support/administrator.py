"""The operator's commands, run in the test's own process, which saves a second for each."""

import asyncio
import json
from unittest import mock

from typer.testing import CliRunner

from cubematch_server.cli import app
from cubematch_server.hosting import logs, process
from cubematch_server.settings import OperatorError


class Operator:
    def __init__(self, *store):
        """`store` is the flags that name it."""
        self._store = store

    @classmethod
    def of(cls, node):
        flag = "--redis" if "--redis" in node.command else "--data"
        return cls(flag, node.command[node.command.index(flag) + 1])

    async def run(self, *words):
        """Gives the result, with its `stdout` and `stderr`. A refusal is raised."""
        with (
            mock.patch.multiple(process, run=asyncio.run, lower_priority=mock.DEFAULT),
            mock.patch.object(logs, "configure"),
        ):
            words = [*map(str, words), *self._store]
            ended = await asyncio.to_thread(CliRunner().invoke, app, words, catch_exceptions=False)
        assert ended.exit_code == 0, ended.output
        return ended

    async def __call__(self, *words):
        """What an `admin` command prints with --json."""
        return json.loads((await self.run("admin", *words, "--json")).stdout)

    async def refusal(self, *words):
        try:
            ended = await self.run(*words)
        except OperatorError as problem:
            return str(problem)
        raise AssertionError(ended.output)


async def next_of(wire, kind):
    """Read until a frame of this type comes."""
    while (frame := await wire.receive())["type"] != kind:
        pass
    return frame
