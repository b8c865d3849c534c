"""The processes and connections of one recording, or of one test of it."""

import json
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from tests.release.launcher import Launcher
from tests.support.processes import Node, Redis, free_port
from tests.support.processes import variables as settings
from tests.support.wire import Wire

PINNED = Path(__file__).with_name("pinned")
RELEASES = sorted(folder.name for folder in PINNED.glob("*"))

DATED_NODE = Path(__file__).with_name("dated_node.py")

_PACES = {
    "still": {"call_seconds": 3600, "pause_seconds": 3600},
    "no pauses": {"call_seconds": 3600, "pause_seconds": 0.01},
    "hasty": {"call_seconds": 0.05, "pause_seconds": 0.05},
}
"""Tapes give these names, since the settings themselves are private."""


class Stage:
    """With `redis=False`, its node uses the store inside its own process."""

    def __init__(self, folder, *, redis=True):
        self.folder = folder
        self.redis = Redis(folder / "redis").start() if redis else None
        self.node = None
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.push_endpoint = f"{self.url}/push"
        """The node takes this for a push service's, so no notification can leave the stage."""
        self.profile = folder / "profile.json"
        self._clock_shift = {}
        self._launcher = None
        self._wires = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for wire in self._wires:
            wire.socket.transport.abort()
        for process in filter(None, (self.node, self.redis)):
            process.kill()
        if self._launcher:
            self._launcher.close()
        if self.node:
            self.node.assert_no_bugs()

    @property
    def data(self):
        """The data folder, which a node uses if there is no Redis."""
        return self.folder / "node/data"

    def set_clock(self, now):
        """For the nodes and commands that start after this. `now` is in Unix milliseconds."""
        self._clock_shift = {"CLOCK_SHIFT_SECONDS": str(int(now / 1000 - time.time()))}

    def start(self, pace="still", variables=()):
        internal = settings(**_PACES[pace], push_stand_in_port=self.port)
        env = {"PATH": "", **internal, **self._clock_shift, **dict(variables)}
        options = {"env": env, "script": DATED_NODE, "port": self.port}
        self.node = Node(self.folder / "node", self.redis and self.redis.url, **options).start()

    def stop(self, what):
        if what == "store":
            self.redis.kill()
        else:
            self.node.stop()

    def attempt(self, *words, **options):
        """Run `cubematch` against this stage's node, or `cubematch-server` on its store."""
        store = {"CUBEMATCH_REDIS": self.redis.url} if self.redis else {"PATH": ""}
        places = {"CUBEMATCH_SERVER": self.url, "CUBEMATCH_PROFILE": self.profile}
        variables = {"CUBEMATCH_DATA": self.data, **store, **places, **self._clock_shift}
        self._launcher = self._launcher or Launcher(self.folder / "commands")
        return self._launcher.run(words, variables, **options)

    def run(self, *words, **options):
        """The same for a command that must succeed. Gives what it prints."""
        ended = self.attempt(*words, **options)
        assert ended.status == 0, (words, ended)
        return ended.stdout

    def admin(self, *words):
        return self.run("cubematch-server", "admin", *words)

    async def connect(self, kind=Wire):
        self._wires.append(wire := await kind.open(self.node.ws))
        return wire

    async def player(self, **hello):
        wire = await self.connect()
        await wire.hello(**hello)
        return wire


def releases_with(pin):
    """Those that have this kind of pin. The first release had fewer kinds."""
    return [release for release in RELEASES if (PINNED / release / pin).exists()]


def get(url):
    try:
        with build_opener(ProxyHandler({})).open(url) as response:
            return response.read()
    except HTTPError:
        return None


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def write_lines(path, items):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(item, ensure_ascii=False, separators=(",", ":")) for item in items)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
