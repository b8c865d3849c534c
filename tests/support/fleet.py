"""Nodes that many tests share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.support.processes import Node


@contextmanager
def running(redis, *nodes):
    """Start a Redis, and then its nodes side by side. Gives them all."""
    try:
        redis.start()
        with ThreadPoolExecutor() as threads:
            list(threads.map(Node.start, nodes))
        yield redis, *nodes
    finally:
        for one in (*nodes, redis):
            if one.process:
                one.kill()
    for node in nodes:
        node.assert_no_bugs()
