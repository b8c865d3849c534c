"""Two nodes, `here` and `there`, on `their_redis`. Each test finds the ladders empty."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.friends import id_of
from tests.support.ladder import give_place
from tests.support.processes import Node, Redis, variables

_SETTINGS = variables(house_wait_seconds=0.2, bot_pause_seconds=0.001, store_timeout_seconds=10)


@pytest.fixture(scope="session")
def _fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladders")
    redis = Redis(folder / "redis").start()
    options = {"env": _SETTINGS, "script": "eager_node.py"}
    nodes = [Node(folder / name, redis.url, "--no-rate-limits", **options) for name in "ab"]
    with ThreadPoolExecutor() as threads:
        starts = [threads.submit(node.start) for node in nodes]
    try:
        yield redis, *(start.result() for start in starts)
    finally:
        for process in (*nodes, redis):
            process.kill()
    for node in nodes:
        node.assert_no_bugs()


@pytest.fixture
def their_redis(_fleet):
    redis = _fleet[0]
    for key in redis.client.keys("cm:*:ladder:*"):
        redis.client.delete(key)
    return redis


@pytest.fixture
def here(_fleet, their_redis):
    return _fleet[1]


@pytest.fixture
def there(_fleet):
    return _fleet[2]


@pytest.fixture
def placed(connect, their_redis):
    """Connect a new player who has a place. The fields are those of a stored player."""

    async def place(node, rating=1500, **fields):
        wire = await connect(node)
        give_place(their_redis, id_of(wire), rating, **fields)
        return wire

    return place


@pytest.fixture
def home_node(own):
    """Start a node whose store is in its own process."""

    def start(*flags, **settings):
        env = _SETTINGS | variables(**settings) | {"PATH": ""}
        return own(Node, None, *flags, env=env, script="eager_node.py")

    return start
