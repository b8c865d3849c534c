"""Two nodes on a Redis of their own, `here` and `there`, and their operator, `admin`."""

import pytest

from tests.support.administrator import Operator
from tests.support.fleet import running
from tests.support.processes import Node, Redis, variables


@pytest.fixture(scope="session")
def _fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("administered")
    redis = Redis(folder / "redis")
    settings = variables(idle_player_seconds=10**6, store_timeout_seconds=10)
    flags = "--no-rate-limits", "--contact", "olga@example.org"
    nodes = [Node(folder / name, redis.url, *flags, env=settings) for name in "ab"]
    with running(redis, *nodes) as fleet:
        yield fleet


@pytest.fixture
def their_redis(_fleet):
    return _fleet[0]


@pytest.fixture
def stored(their_redis):
    return their_redis.client


@pytest.fixture
def here(_fleet):
    return _fleet[1]


@pytest.fixture
def there(_fleet):
    return _fleet[2]


@pytest.fixture
def admin(here):
    return Operator.of(here)
