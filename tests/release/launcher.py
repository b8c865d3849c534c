"""Runs `cubematch` and `cubematch-server` many times, for the price of importing them once.

Each run is a real process with a real exit status. It is forked from one that has done the imports.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import NamedTuple

from tests.release.dated_node import shift_clock
from tests.support.processes import PATIENCE, clean_environment, eventually

ROOT = Path(__file__).parents[2]


class Ended(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Launcher:
    """Commands run in `folder`."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._parent = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=ROOT,
            env=clean_environment(LANGUAGE="en", PYTHONUNBUFFERED="1"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, words, variables, typed="", interrupt=False):
        """With `interrupt`, the command gets Ctrl-C once it has printed something."""
        streams = stdin, stdout, stderr = [self._folder / name for name in ("in", "out", "err")]
        for path, text in ((stdin, typed), (stdout, ""), (stderr, "")):
            path.write_text(text, "utf-8")
        job = [words, variables, self._folder, streams]
        print(json.dumps(job, default=str), file=self._parent.stdin, flush=True)
        child = int(self._parent.stdout.readline())
        if interrupt:
            eventually(lambda: stdout.stat().st_size, f"{words} to print something")
            os.kill(child, signal.SIGINT)
        status = int(self._parent.stdout.readline())
        return Ended(status, stdout.read_text("utf-8"), stderr.read_text("utf-8"))

    def close(self):
        self._parent.communicate()


def programs():
    """The module and the function behind each of the package's commands."""
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    entries = {name: entry.split(":") for name, entry in scripts.items()}
    return {name: (import_module(module), main) for name, (module, main) in entries.items()}


def _serve():
    mains = {name: getattr(module, main) for name, (module, main) in programs().items()}
    _import_ahead()
    for line in sys.stdin:
        if child := os.fork():
            print(child)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
            continue
        sys.argv, variables, folder, streams = json.loads(line)
        for number, path in enumerate(streams):
            os.dup2(os.open(path, os.O_RDWR), number)
        os.chdir(folder)
        os.environ.update(variables)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        signal.alarm(2 * PATIENCE)
        shift_clock()
        os._exit(_status_of(mains[sys.argv[0]]))  # Python's own way out takes longer than the run.


def _import_ahead():
    """What the commands would otherwise import each time that they need it."""
    import_module("typer.rich_utils")
    for package in ("cubematch_client", "cubematch_server.commands", "cubematch_server.tools"):
        for module in walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    gc.freeze()  # Or each child's collector would copy all that memory.


def _status_of(main):
    """As Python works it out. Any other exception ends the process in the usual way."""
    try:
        sys.exit(main())
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
            return 1
        return end.code or 0


if __name__ == "__main__":
    _serve()
