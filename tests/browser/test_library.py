"""Runs the JavaScript library's own tests, in library/, under Node against a real server."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import need
from tests.support.processes import Node
from tests.support.push_service import push_service

ROOT = Path(__file__).parents[2]
SUITES = sorted((Path(__file__).parent / "library").glob("*.test.js"))
HURRIED = {
    "RIGGED_ABSENCE_MS": "1000",
    "CUBEMATCH_INTERNAL_PARTY_REST_SECONDS": "0.2",
    "CUBEMATCH_INTERNAL_HOUSE_WAIT_SECONDS": "0.1",
}


@pytest.fixture(autouse=True)
def node_22():
    need("node")


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.name)
async def test_the_library_under_node(suite, own, redis):
    node = own(Node, redis.url, "--no-rate-limits", env=HURRIED)

    async def restart(reader, writer):
        halt = {b"kill\n": node.kill, b"stop\n": node.stop}[await reader.readline()]
        await asyncio.to_thread(halt)
        await asyncio.to_thread(node.start)
        writer.close()

    async with await asyncio.start_server(restart, "127.0.0.1") as control:
        port = control.sockets[0].getsockname()[1]
        for_admin = {"PYTHON": sys.executable, "CUBEMATCH_REDIS": redis.url}
        try:
            run = await asyncio.to_thread(
                subprocess.run,
                ["node", "--test-reporter=tap", suite],
                env=os.environ | for_admin | {"NODE_WS": node.ws, "NODE_CONTROL": str(port)},
                capture_output=True,
                text=True,
                timeout=100,
            )
        except subprocess.TimeoutExpired as hung:
            pytest.fail(f"The test after these hung:\n{(hung.stdout or b'').decode()}", False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "\nok 1 " in run.stdout


SUBSCRIBER = """
import { Client } from "cubematch";
const client = new Client(process.argv[1]);
await client.subscribe({ ...JSON.parse(process.argv[2]), language: "en" });
const room = await client.create({ starter: "host" });
await room.leave();
console.log(client.pushKey, room.code);
client.close();
"""


async def test_a_subscription_is_notified(start_node, connect):
    async with push_service() as service:
        contact = "--push-contact", "ola@example.org"
        node = start_node(*contact, push_stand_in_port=service.port, notice_seconds=0.05)
        phone = service.phone()
        run = ["node", "--input-type=module", "-e", SUBSCRIBER, node.ws, json.dumps(phone.fields)]
        said = await asyncio.to_thread(subprocess.check_output, run, cwd=ROOT, timeout=100)
        key, code = said.decode().split()
        await (await connect(node)).ask("join", room=code)
        post = await phone.next()
        assert (post.signer, post.message["room"]) == (key, code)
