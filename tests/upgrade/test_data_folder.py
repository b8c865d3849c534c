"""A home's data folder, as release 0.1.0 left it."""

import signal

import pytest

from tests.support.needs import need
from tests.support.processes import Node
from tests.support.released import released


@pytest.mark.parametrize(
    ("env", "ending"),
    [({"PATH": ""}, signal.SIGTERM), ({}, signal.SIGTERM), ({}, signal.SIGKILL)],
    ids=["in process", "a private Redis", "a private Redis that outlived it"],
)
async def test_its_game_goes_on(own, table, connect, tmp_path_factory, env, ending):
    need("redis-server")
    data = ("--data", tmp_path_factory.mktemp("d"))
    old = own(Node, None, *data, env=env | released("0.1.0"), script=None)
    host, _ = await table(old)
    await host.push("a1")
    old.stop(ending)

    new = own(Node, None, *data, env=env)
    new.stop()  # So that today's server has written the folder too.

    back = await connect(new.start(), token=host.token)
    assert (await back.insist("join", room=host.room))["view"]["board"] == host.view["board"]
