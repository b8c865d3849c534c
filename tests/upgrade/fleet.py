"""Nodes of release 0.1.0 and of today's code, each as shipped, on one Redis."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from cubematch_server.store import keys
from tests.chaos.fleet import Fleet
from tests.support.processes import Node, Redis, eventually
from tests.support.proxy import Proxy
from tests.support.released import released

OLD, NEW = "0.1.0", "new"

_SETTINGS = {"CUBEMATCH_INTERNAL_PAUSE_SECONDS": "0.2"}


def code_of(version):
    """The environment in which `python -P` runs this version's server and library."""
    return {} if version == NEW else released(version)


class MixedFleet(ExitStack):
    """A Redis for as long as a `with` block lasts, and the nodes that are started on it."""

    def __init__(self, folder):
        super().__init__()
        self.nodes = []
        self._folder = folder
        self._bugs_reported = set()
        self.redis = Redis(folder / "redis")

    def __enter__(self):
        self.callback(self._end)
        self.redis.start()
        return self

    def node(self, version, *, store=None, port=None, source=None):
        """A node that has yet to start. `store` is a proxy to reach Redis through, and `source` a
        folder whose packages stand in for today's."""
        folder = self._folder / f"node-{len(self.nodes)}-{version}"
        url, env = (store or self.redis).url, _SETTINGS | code_of(version)
        env |= {"PYTHONPATH": str(source)} if source else {}
        self.nodes.append(Node(folder, url, "--no-rate-limits", env=env, script=None, port=port))
        return self.nodes[-1]

    def start(self, *nodes):
        """Wait for three beats too, since an idle node looks for others at every second one."""
        with ThreadPoolExecutor() as pool:
            list(pool.map(Node.start, nodes))
        for _ in range(3):
            self._await_beats(len(nodes))
        return list(nodes)

    def _await_beats(self, count):
        seconds, micros = self.redis.client.time()
        now = seconds * 1000 + micros // 1000

        def have_beaten():
            beats = [int(lease.split()[0]) for lease in self.redis.client.hvals(keys.NODES)]
            return sum(beat > now for beat in beats) >= count

        eventually(have_beaten, "a beat of each node")

    def proxy(self):
        """A way to Redis on which a test can hold up a node's request, or its reply."""
        proxy = Proxy(self.redis.port)
        self.callback(proxy.close)
        return proxy

    def owes(self, record):
        """Whether some node has yet to attend to a record, such as `room:K7QM2X`."""
        client = self.redis.client
        due = (key for shard in client.keys("cm:*:due") for key in client.zrange(shard, 0, -1))
        return any(key.endswith(f":{record}".encode()) for key in due)

    def times_counted(self, player, replay_key):
        """How often a player's record has a game. A page of `history` hides a repeat."""
        [record] = self.redis.client.keys(f"cm:*:player:{player}")
        return self.redis.client.get(record).count(replay_key.encode())

    def assert_no_new_bugs(self):
        """A bug in a log fails only the test that it came in."""
        bugs = set(Fleet(self.redis, self.nodes).tracebacks()) - self._bugs_reported
        self._bugs_reported |= bugs
        assert not bugs, "\n".join(f"{node.folder.name}:\n{node.output}" for node in self.nodes)

    def _end(self):
        for process in (*self.nodes, self.redis):
            if process.process:
                process.end()
