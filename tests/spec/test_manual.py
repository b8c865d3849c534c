import json
import re

import pytest

from cubematch_protocol.errors import MESSAGES, Code
from cubematch_protocol.frames import ServerMessage
from cubematch_protocol.requests import ClientMessage
from cubematch_protocol.view import Phase, Reason
from generator.schema import messages
from tests.spec.support import GAMES, ROOT, blocks
from tests.support import schema

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
PROTOCOL = "".join(page.read_text("utf-8") for page in DOCS.glob("reference/protocol*.md"))


def examples(page):
    """Each message, with what it may be: those after an arrow, and those in a block of JSON."""
    for arrow, text in re.findall(r"^ *([→>←<]) (\{.*)", page.read_text("utf-8"), re.M):
        yield text, ["ClientMessage" if arrow in "→>" else "ServerMessage"]
    types = "|".join(messages(ClientMessage) | messages(ServerMessage))
    for block in blocks(page, "json"):
        for text in re.findall(rf'^\{{ *"type": *"(?:{types})".*', block, re.M):
            yield text, ["ClientMessage", "ServerMessage"]


def test_every_example_in_the_manual_fits_the_schema():
    found = [one for page in PAGES for one in examples(page)]
    assert len(found) > 50
    for text, names in found:
        message = json.loads(text)
        faults = [schema.fault(name, message) for name in names]
        assert None in faults, (text, faults)
        if message["type"] == "error" and message["code"] != Code.BAD_MESSAGE:
            assert message["message"] == MESSAGES[message["code"]]


def test_the_pages_leave_nothing_out():
    words = (*messages(ClientMessage), *Reason, *Code)
    assert [word for word in words if f"`{word}`" not in PROTOCOL] == []
    (diagram,) = blocks(DOCS / "reference/protocol.md", "mermaid")
    assert set(re.findall(r"--> (\w+)", diagram)) == set(Phase)
    games = (DOCS / "reference/vectors.md").read_text("utf-8").partition("| Game |")[2]
    assert sorted(re.findall(r"^\| `([\w-]+)` \|", games, re.M)) == GAMES


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def links(page):
    """Each relative link's file, and its anchor if it has one."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings}


def test_the_contents_link_to_every_page():
    assert set(DOCS.glob("*/*.md")) <= {target for target, _ in links(DOCS / "README.md")}
