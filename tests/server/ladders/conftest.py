"""Two nodes, `here` and `there`, on `their_redis`. Each test finds the ladders empty."""

import pytest

from tests.support.fleet import running
from tests.support.friends import id_of
from tests.support.ladder import give_place
from tests.support.processes import Node, Redis, variables

_SETTINGS = variables(house_wait_seconds=0.2, bot_pause_seconds=0.001, store_timeout_seconds=10)


@pytest.fixture(scope="session")
def _fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladders")
    redis = Redis(folder / "redis")
    options = {"env": _SETTINGS, "script": "eager_node.py"}
    nodes = [Node(folder / name, redis.url, "--no-rate-limits", **options) for name in "ab"]
    with running(redis, *nodes) as fleet:
        yield fleet


@pytest.fixture(scope="session")
def _public(tmp_path_factory):
    folder = tmp_path_factory.mktemp("public")
    redis, flags = Redis(folder / "redis"), ("--no-rate-limits", "--public-names")
    env = _SETTINGS | variables(house_wait_seconds=3600)
    node = Node(folder / "node", redis.url, *flags, env=env, script="eager_node.py")
    with running(redis, node) as fleet:
        yield fleet


def _without_ladders(redis):
    for key in redis.client.keys("cm:*:ladder:*"):
        redis.client.delete(key)
    return redis


@pytest.fixture
def their_redis(_fleet):
    return _without_ladders(_fleet[0])


@pytest.fixture
def here(_fleet, their_redis):
    return _fleet[1]


@pytest.fixture
def there(_fleet):
    return _fleet[2]


@pytest.fixture
def public(_public):
    """A server apart, with --public-names, where a bot waits an hour for a house bot."""
    _without_ladders(_public[0])
    return _public[1]


@pytest.fixture
def placed(connect, their_redis, request):
    """Connect a new player who has a place. The fields are those of a stored player."""

    async def place(node, rating=1500, **fields):
        wire = await connect(node)
        apart = "--public-names" in node.command
        redis = request.getfixturevalue("_public")[0] if apart else their_redis
        give_place(redis, id_of(wire), rating, **fields)
        return wire

    return place


@pytest.fixture
def home_node(own):
    """Start a node whose store is in its own process."""

    def start(*flags, **settings):
        env = _SETTINGS | variables(**settings) | {"PATH": ""}
        return own(Node, None, *flags, env=env, script="eager_node.py")

    return start
