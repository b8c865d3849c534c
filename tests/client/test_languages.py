import json
import shutil
import sys
from string import Formatter
from types import SimpleNamespace

import pytest

from cubematch_client import Code
from cubematch_client._terminal import words
from cubematch_client._terminal.letters import fold
from cubematch_client._terminal.text import phrase, refusal
from cubematch_protocol.replay_check import Flaw

FILES = sorted(words.FOLDER.glob("*.json"))
VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def places(path):
    """Each of the terminal's keys, with the values that its saying takes."""
    return {
        key: {field for _, field, _, _ in Formatter().parse(saying) if field}
        for key, saying in words.read(path.name).items()
        if key.startswith(("terminal.", "characters."))
    }


@pytest.fixture
def environ(monkeypatch):
    for variable in VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    return monkeypatch


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_language_has_the_keys_and_places_of_english(path):
    assert places(path) == places(words.FOLDER / "en.json")
    words.speak([path.stem])
    assert len({fold(name) for name in words.characters()}) == 15
    # The sayings that are shared with the browser must take no values that we lack.
    assert all(refusal(code, "No.").plain for code in Code)
    assert all(words.template(f"flaw.{flaw}") for flaw in Flaw)
    for meaning in json.loads(path.read_bytes())["commands"]:
        spellings = [meaning, *words.template(f"commands.{meaning}").split(",")]
        assert {words.command(spelling) for spelling in spellings} == {meaning}


@pytest.mark.parametrize(
    ("variables", "cat"),
    [
        ({}, "Cat"),
        ({"LANG": "pl_PL.UTF-8"}, "Kot"),
        ({"LANG": "pl_PL.ISO-8859-2@euro", "LC_ALL": ""}, "Kot"),
        ({"LANG": "pl_PL", "LC_MESSAGES": "en_GB"}, "Cat"),
        ({"LC_MESSAGES": "pl_PL", "LC_ALL": "C"}, "Cat"),
        ({"LC_ALL": "en_US", "LANGUAGE": "xx:pl:en"}, "Kot"),
        ({"LANG": "pl_PL", "LANGUAGE": "xx"}, "Kot"),
        ({"LANG": "../lang/pl"}, "Cat"),
    ],
)
def test_the_locale_picks_the_language(environ, variables, cat):
    for variable, value in variables.items():
        environ.setenv(variable, value)
    words.speak(words.preferred_languages())
    assert words.characters()[5] == cat


def test_windows_is_asked_when_no_variable_is_set(environ):
    polish = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0415)
    ctypes = SimpleNamespace(windll=SimpleNamespace(kernel32=polish))
    with environ.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(words, "ctypes", ctypes, raising=False)
        preferred = words.preferred_languages()
    assert preferred[-1] == "pl_PL"


def test_a_new_language_is_two_files_and_english_fills_its_gaps(monkeypatch, tmp_path):
    shared, own = {"characters": ["Huskio"]}, {"empty": "nenio", "commands": {"quit": "ĝis"}}
    for folder, few in (("SHARED_FOLDER", shared), ("FOLDER", own)):
        copy = shutil.copytree(getattr(words, folder), tmp_path / folder)
        (copy / "eo.json").write_text(json.dumps(few))
        monkeypatch.setattr(words, folder, copy)
    words.speak(["eo_XX"])
    assert words.characters()[:2] == ["Huskio", "Dalmatian"]
    assert [phrase(key).plain for key in ("empty", "your_side")] == ["nenio", "Your side"]
    assert [words.command(line) for line in ("GIS!", "quit")] == ["quit", "quit"]
