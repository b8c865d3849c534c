"""What can be told of the browser client from its files alone."""

import json
import re
from pathlib import Path

import pytest

from cubematch_server.web.site import site_files

WEB = Path(__file__).parents[2] / "client/cubematch_client/web"
TRANSLATIONS = sorted(set(WEB.glob("lang/*.json")) - {WEB / "lang/en.json"})


def blanks_by_key(section, prefix=""):
    if isinstance(section, str):
        return {prefix[1:]: set(re.findall(r"\{\w+\}", section))}
    parts = section.items() if isinstance(section, dict) else enumerate(section)
    return {
        key: blanks
        for name, part in parts
        if name != "terminal"
        for key, blanks in blanks_by_key(part, f"{prefix}.{name}").items()
    }


def language(path):
    return blanks_by_key(json.loads(path.read_text(encoding="utf-8")))


def test_all_of_it_is_under_100_kb_gzipped():
    """As it is served. A browser loads English, and at most one translation."""
    sizes = {path: len(file.gzipped) for path, file in site_files(None).items()}
    del sizes["/asyncapi.yaml"], sizes["/schema.json"]
    translation = max(sizes.pop(f"/lang/{path.name}") for path in TRANSLATIONS)
    assert sum(sizes.values()) + translation < 100_000


@pytest.mark.parametrize("path", TRANSLATIONS)
def test_a_language_has_every_saying_with_the_same_blanks(path):
    assert language(path) == language(WEB / "lang/en.json")


def test_every_saying_and_picture_that_the_page_names_exists():
    page = (WEB / "index.html").read_text(encoding="utf-8")
    sayings = set(re.findall(r'data-(?:say|label)="(.+?)"', page))
    assert sayings and sayings <= set(language(WEB / "lang/en.json"))
    pictures = set(re.findall(r'data-(?:picture|sign)="(.+?)"', page))
    drawn = re.findall(r'id="i-(.+?)"', (WEB / "art/pictures.svg").read_text(encoding="utf-8"))
    assert pictures and pictures <= set(drawn)


def test_only_the_first_module_awaits_at_its_top_level():
    """Safari before 27 can run a module before one that it imports has finished awaiting."""
    awaiting = re.compile(r"^(?![\s/]|.*\basync\b).*\bawait\b", re.MULTILINE)
    found = [path.name for path in WEB.rglob("*.js") if awaiting.search(path.read_text("utf-8"))]
    assert found == ["main.js"]
