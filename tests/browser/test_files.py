"""What can be told of the browser client from its files alone."""

import json
import re

import pytest

from cubematch_protocol.names import ADJECTIVES, ANIMALS
from cubematch_server.web.catalog import site_files
from cubematch_server.web.page import LATER_WORDS
from tests.browser.pages import WEB

TRANSLATIONS = sorted(set(WEB.glob("lang/*.json")) - {WEB / "lang/en.json"})


def blanks_by_key(section, prefix=""):
    if isinstance(section, str):
        return {prefix[1:]: set(re.findall(r"\{\w+\}", section))}
    if "one" in section:
        assert "other" in section, prefix
        return blanks_by_key("".join(section.values()), prefix)
    parts = section.items() if isinstance(section, dict) else enumerate(section)
    return {
        key: blanks
        for name, part in parts
        if name != "names"
        for key, blanks in blanks_by_key(part, f"{prefix}.{name}").items()
    }


def language(path):
    return blanks_by_key(json.loads(path.read_text(encoding="utf-8")))


def test_the_first_screen_and_the_table_need_under_100_kb_gzipped():
    """All that the page names, with its largest translation. Later screens aren't named there."""
    files = site_files(None)
    named = set(re.findall(r'(?:href="|"(?=assets/))([^"]+)"', files["/"].body.decode()))
    named = {path for path in named if not path.startswith("assets/lang/later/")}
    sizes = {path: len(files[f"/{path}"].gzipped) for path in {"", *named}}
    translations = [sizes.pop(path) for path in named if re.match(r"assets/lang/(?!en\.)", path)]
    assert any(path.startswith("assets/main.") for path in sizes)
    total = sum(sizes.values()) + max(translations)
    print(f"A first visit takes {total:,} bytes.")
    assert total < 100_000


def test_the_first_files_need_none_of_the_words_that_come_later():
    files = site_files(None)
    first = [file.body.decode() for path, file in files.items() if path == "/" or "/main." in path]
    sections = set(re.findall(r"""["`](\w+)\.[\w$]""", "".join(first)))
    assert "home" in sections
    assert not sections & LATER_WORDS


@pytest.mark.parametrize("path", TRANSLATIONS)
def test_a_language_has_every_saying_with_the_same_blanks(path):
    assert language(path) == language(WEB / "lang/en.json")


@pytest.mark.parametrize("path", TRANSLATIONS)
def test_each_generated_name_has_a_translation_of_its_own(path):
    names = json.loads(path.read_text(encoding="utf-8"))["names"]
    translated = {
        (adjective, animal): names["pattern"].format(adjective=first, animal=second)
        for gender, animals in names["animals"].items()
        for animal, second in animals.items()
        for adjective, first in names["adjectives"][gender].items()
    }
    assert set(translated) == {(first, second) for first in ADJECTIVES for second in ANIMALS}
    assert len(set(translated.values())) == len(translated)


def test_every_saying_and_picture_that_the_page_names_exists():
    page = "".join(path.read_text(encoding="utf-8") for path in WEB.rglob("*.html"))
    sayings = set(re.findall(r'data-(?:say|label)="(.+?)"', page))
    assert sayings and sayings <= set(language(WEB / "lang/en.json"))
    pictures = set(re.findall(r'data-(?:picture|sign)="(.+?)"', page))
    sheets = "".join(path.read_text(encoding="utf-8") for path in WEB.glob("art/*.svg"))
    drawn = re.findall(r'id="i-(.+?)"', sheets)
    assert pictures and pictures <= set(drawn)
