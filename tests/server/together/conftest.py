"""Features that were built apart, used together. Each test runs on both kinds of server."""

from typing import NamedTuple

import pytest

from tests.support.administrator import Operator
from tests.support.fleet import running
from tests.support.parties import BRISK
from tests.support.processes import Node, Redis, free_port, variables
from tests.support.push_service import push_service


class Server(NamedTuple):
    """On the in-process store, `here` and `there` are the same node."""

    here: Node
    there: Node
    admin: Operator


@pytest.fixture(scope="session")
def push_port():
    return free_port()


@pytest.fixture(scope="session")
def make_node(push_port):
    """Make a node with every feature on. With no Redis, its store is in its own process."""
    settings = variables(**BRISK, push_stand_in_port=push_port, notice_seconds=0.05)
    flags = "--no-rate-limits", "--push-contact", "olga@example.org"

    def make(folder, redis_url):
        return Node(folder, redis_url, *flags, env=settings | ({} if redis_url else {"PATH": ""}))

    return make


@pytest.fixture(scope="session", params=["two nodes", "in-process"])
def server(request, make_node, tmp_path_factory):
    folder = tmp_path_factory.mktemp("together")
    if request.param == "two nodes":
        redis = Redis(folder / "redis")
        with running(redis, *(make_node(folder / name, redis.url) for name in "ab")) as fleet:
            yield Server(fleet[1], fleet[2], Operator.of(fleet[1]))
    else:
        node = make_node(folder, None).start()
        yield Server(node, node, Operator.of(node))
        node.end()
        node.assert_no_bugs()


@pytest.fixture
def admin(server):
    return server.admin


@pytest.fixture
async def pushes(push_port):
    async with push_service(push_port) as service:
        yield service


@pytest.fixture
def players(server, connect):
    """Connect players with these names, to the two nodes in turn."""

    async def arrive(*names):
        return [await connect(server[at % 2], name=name) for at, name in enumerate(names)]

    return arrive


@pytest.fixture
async def friends(server, befriended):
    return await befriended(server.here, server.there)
