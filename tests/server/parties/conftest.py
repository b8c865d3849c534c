import shutil

import pytest

from tests.support.parties import BRISK
from tests.support.processes import Node, Redis, variables


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    """The node that these tests share. Its minutes and its grace have their usual lengths."""
    folder = tmp_path_factory.mktemp("parties")
    redis = Redis(folder / "redis").start() if shutil.which("redis-server") else None
    node = Node(folder / "node", redis and redis.url, "--no-rate-limits", env=variables(**BRISK))
    yield node.start()
    node.stop()
    if redis:
        redis.kill()
    node.assert_no_bugs()


@pytest.fixture
def guests(connect):
    """Connect so many players, each with a chosen name."""

    async def arrive(node, count):
        return [await connect(node, name=f"Child {number}") for number in range(count)]

    return arrive
