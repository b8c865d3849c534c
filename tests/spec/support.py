"""What the tests of the published protocol share."""

import json
import re
from pathlib import Path

import msgspec
import pytest

from cubematch_protocol.board import Position
from cubematch_protocol.seal import Deal
from cubematch_server.game.deal import Setup
from tests.support.needs import need

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
VECTORS = ROOT / "protocol/vectors"
TAPES = sorted(path.stem for path in VECTORS.glob("games/*.json"))
GAMES = sorted({name.partition(".")[0] for name in TAPES})

_RANDOM = {"id", "token", "public_name", "room", "watch_key", "replay_key", "now", "deadline"}


def vector(name):
    return json.loads((VECTORS / f"{name}.json").read_bytes())


def node_js(*packages):
    """The path of Node, once it is known to have these packages."""
    for package in packages:
        if not (HERE / "node_modules" / package).exists():
            pytest.skip(f"needs {package}: run `npm install --prefix tests/spec`")
    return need("node")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def setup_of(deal_text):
    deal = msgspec.json.decode(deal_text, type=Deal)
    return Setup(deal.salt, deal.cards, Position.dealt(deal.cubes).cubes)


def steady(value, also=()):
    """A frame with only the kind left of each value that differs from one run to the next."""
    if isinstance(value, list):
        return [steady(item, also) for item in value]
    if isinstance(value, dict):
        return {
            key: type(item) if key in _RANDOM or key in also else steady(item, also)
            for key, item in value.items()
        }
    return value


def save_tutorial_code(folder):
    for code in blocks(ROOT / "docs/guides/first-client.md", "python"):
        (folder / code.partition("\n")[0].removeprefix("# ")).write_text(code, "utf-8")
    return folder
