"""One Redis, or a Cluster, and its nodes, for as long as a `with` block lasts."""

import itertools
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from tests.support.cluster import Cluster
from tests.support.processes import Node, Redis, eventually


class Fleet(NamedTuple):
    redis: Redis
    nodes: list[Node]
    cluster: Cluster | None = None

    @property
    def stores(self):
        return self.cluster.members if self.cluster else [self.redis]

    @property
    def urls(self):
        return [node.url for node in self.nodes]

    def tracebacks(self):
        """The lines of the nodes' logs that show a bug."""
        lines = (line for node in self.nodes for line in node.output.splitlines())
        return [line for line in lines if "Traceback" in line or '"level": "error"' in line]


@contextmanager
def running(folder, count, *flags, fsync="always", **node_options):
    redis = Redis(folder / "redis", "--appendfsync", fsync)
    nodes = [Node(folder / f"node-{n}", redis.url, *flags, **node_options) for n in range(count)]
    with ExitStack() as stack:
        for process in (redis, *nodes):
            stack.callback(_end, process)
            process.start()
        yield Fleet(redis, nodes)


@contextmanager
def running_on_cluster(folder, count, *flags, **node_options):
    """Three masters with a replica each, set up so that a fail-over may lose nothing."""
    numbers = itertools.count()
    with ExitStack() as stack:

        def start(kind, *arguments, **options):
            name = f"{kind.__name__.lower()}-{next(numbers)}"
            stack.callback(_end, process := kind(folder / name, *arguments, **options))
            return process.start()

        careful = "--appendfsync", "always", "--cluster-require-full-coverage", "no"
        cluster = Cluster(lambda *member: start(*member, *careful), timeout_ms=3000)
        eventually(lambda: all(master.client.wait(1, 100) for master in cluster.masters))
        flags = *flags, "--wait-replicas", 1
        nodes = [start(Node, cluster.url, *flags, **node_options) for _ in range(count)]
        yield Fleet(cluster.members[0], nodes, cluster)


def _end(process):
    if process.process:
        process.end()
