import json
import subprocess

import jsonschema_rs
import pytest

from cubematch_protocol.codec import decode_request
from cubematch_protocol.errors import Refused
from cubematch_protocol.requests import ClientMessage
from generator.files import generated
from generator.schema import messages
from tests.spec.support import HERE, ROOT, VECTORS, node_js, vector
from tests.support.processes import Node
from tests.support.schema import SCHEMA, fault

VIEW = vector("games/match.seat0")[-1]["view"]
REQUESTS = messages(ClientMessage)


def test_the_generated_files_are_fresh():
    files = generated()
    stale = [name for name, text in files.items() if (ROOT / name).read_text("utf-8") != text]
    assert not stale, "run `python -m generator`"
    assert set(VECTORS.rglob("*.json")) <= {ROOT / name for name in files}


def parsed(document):
    command = [node_js("@asyncapi/parser"), HERE / "parse_asyncapi.js"]
    return json.loads(subprocess.check_output(command, input=document, timeout=100))


def test_the_asyncapi_parser_accepts_the_document_and_would_refuse_a_broken_one():
    document = (ROOT / "protocol/asyncapi.yaml").read_bytes()
    assert parsed(document) == {"faults": [], "operations": [*REQUESTS, "news"]}
    assert parsed(document.replace(b"type: integer", b"type: whole", 1))["faults"]


def test_the_schema_is_json_schema_and_describes_every_field():
    jsonschema_rs.meta.validate(SCHEMA)
    for name, definition in SCHEMA["$defs"].items():
        assert definition["description"], name
        for field, value in definition.get("properties", {}).items():
            assert field == "type" or value["description"], (name, field)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("View", VIEW | {"sky": {"sun": 1}, "phase": "recess", "mode": "relay"}),
        ("View", VIEW | {"result": {"reason": "rain", "umpire": 1}}),
        ("View", VIEW | {"players": [{"id": "p", "name": "", "online": True, "bot": "x", "y": 1}]}),
        ("ServerMessage", {"type": "diff", "room": "A", "seq": 1, "event": "wave", "patch": {}}),
        ("ServerMessage", {"type": "error", "code": "too_sunny", "message": "", "shade": []}),
        ("ClientMessage", {"type": "ping", "id": None, "sky": 1}),
        ("ClientMessage", {"type": "push", "room": "A", "ply": 0, "hole": "a1", "face": None}),
    ],
)
def test_the_schema_is_open_to_additions(name, value):
    assert fault(name, value) is None


@pytest.mark.parametrize(
    ("name", "value", "where"),
    [
        ("View", VIEW | {"turn": None}, "turn"),
        ("View", VIEW | {"board": {"f1": 0}}, "board"),
        ("View", VIEW | {"board": {"a1": 15}}, "a1"),
        ("View", VIEW | {"hand": [[0, 1], [2, 3]]}, "hand"),
        ("ServerMessage", {"type": "ok", "re": None}, "re"),
        ("ServerMessage", {"type": "pong"}, "now"),
        ("ServerMessage", {"type": "ping"}, "ServerMessage"),
        ("ClientMessage", {"type": "join", "room": None}, "room"),
    ],
)
def test_the_schema_refuses_what_the_protocol_does(name, value, where):
    assert where in fault(name, value)


EDGES = [None, True, -1, 0, 1, 2, 14, 15, 600, 601, 2**53 - 1, 2**53, 1.5, [], [1], ["1"], {}]
EDGES += ["", "a1", "a1\n", "f1", "host", "points", "hard", "bots"]
EDGES += ["ż" * length for length in (64, 65, 128, 129)]
NEEDED = {"protocols": [1], "room": "K7QM2X", "ply": 0, "hole": "a1", "key": "k", "name": "n"}
NEEDED |= {"offer": "rematch", "device": "d", "player": "p", "reaction": "wave"}
NEEDED |= {"endpoint": "e", "p256dh": "k", "auth": "a", "language": "pl"}
NEEDED |= {"party": "K7QM2XPD", "format": "arena", "locked": True, "paused": True, "bot": "easy"}


@pytest.mark.parametrize("tag", REQUESTS)
def test_the_schema_and_the_server_agree_on_the_edges_of_every_field(tag):
    definition = SCHEMA["$defs"][REQUESTS[tag]]
    least = {"type": tag} | {field: NEEDED[field] for field in definition["required"][1:]}
    requests = [least | {field: edge} for field in definition["properties"] for edge in EDGES]
    requests += [{field: least[field] for field in least if field != gone} for gone in least]
    for request in (least, *requests):
        try:
            accepted = bool(decode_request(json.dumps(request)))
        except Refused:
            accepted = False
        assert (fault("ClientMessage", request) is None) == accepted, request


FAULTY_NODE = """
import runpy
from cubematch_server.gateway import session

session.frames.Pong = lambda re, now: {"type": "pong", "now": "noon"}
runpy.run_path(%r, run_name="__main__")
"""


async def test_a_node_that_strays_from_the_schema_fails_its_test(tmp_path, redis, connect):
    script = tmp_path / "faulty_node.py"
    script.write_text(FAULTY_NODE % str(ROOT / "tests/support/rigged_node.py"))
    node = Node(tmp_path / "node", redis.url, script=script).start()
    try:
        wire = await connect(node)
        node.assert_no_bugs()
        with pytest.raises(AssertionError, match="not a ServerMessage"):
            await wire.ask("ping")
        with pytest.raises(AssertionError, match="not a ServerMessage"):
            node.assert_no_bugs()
    finally:
        node.end()
