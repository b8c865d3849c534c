"""A real 0.1.0 node beside one of today's, on one Redis, seen only from outside.

| A test that asks for | Gets |
|---|---|
| `here` and `there` | a node of each version. It runs twice, with 0.1.0 as each |
| `old` and `new` | the same two nodes by version, for what differs between them |
| `shared` | the fleet of those two, for looking into its Redis |
| `doomed` and `heir` | a node of each version, both ways round, on a Redis of the test's own |
| `fleet` | that Redis with no node yet, for starting and stopping any |

A test must not stop the shared nodes, or expect their store to be empty.
A traceback in any node's log fails the test. `players.py` has the moves that the cases share.
"""

import pytest

from tests.upgrade.fleet import NEW, OLD, MixedFleet


@pytest.fixture(scope="session")
def _shared(tmp_path_factory):
    with MixedFleet(tmp_path_factory.mktemp("mixed")) as fleet:
        fleet.start(fleet.node(OLD), fleet.node(NEW))
        yield fleet


@pytest.fixture
def shared(_shared):
    yield _shared
    _shared.assert_no_new_bugs()


@pytest.fixture
def nodes(shared):
    """The shared nodes, by version."""
    return dict(zip((OLD, NEW), shared.nodes, strict=True))


@pytest.fixture(params=[(OLD, NEW), (NEW, OLD)], ids="-to-".join)
def direction(request):
    return request.param


@pytest.fixture
def old(nodes):
    return nodes[OLD]


@pytest.fixture
def new(nodes):
    return nodes[NEW]


@pytest.fixture
def here(nodes, direction):
    return nodes[direction[0]]


@pytest.fixture
def there(nodes, direction):
    return nodes[direction[1]]


@pytest.fixture
def fleet(tmp_path):
    with MixedFleet(tmp_path) as fleet:
        yield fleet
    fleet.assert_no_new_bugs()


@pytest.fixture
def link(fleet):
    """The proxy through which `doomed` reaches Redis."""
    return fleet.proxy()


@pytest.fixture
def _mortals(fleet, link, direction):
    return fleet.start(fleet.node(direction[0], store=link), fleet.node(direction[1]))


@pytest.fixture
def doomed(_mortals):
    return _mortals[0]


@pytest.fixture
def heir(_mortals):
    return _mortals[1]


@pytest.fixture
def device(connect):
    """Connect a wire's player to a node again, and join the wire's room if it has one."""

    async def another(wire, node):
        twin = await connect(node, token=wire.token)
        if wire.room:
            assert (await twin.insist("join", room=wire.room))["type"] == "room"
        return twin

    return another
