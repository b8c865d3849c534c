import json
import re
import shutil
import sys
from collections import defaultdict
from string import Formatter
from types import SimpleNamespace

import pytest

from cubematch_client import Code, Participant
from cubematch_client._link import CAUSES
from cubematch_client._terminal.commands.replays import player_names
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.letters import fold
from cubematch_client._terminal.wording.text import known_as, phrase, refusal
from cubematch_protocol.names import ADJECTIVES, ANIMALS
from cubematch_protocol.replay_check import Flaw

FILES = sorted(words.FOLDER.glob("*.json"))
VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def places(path):
    """Each of the terminal's keys, with the values that its saying takes in any plural form."""
    found = defaultdict(set)
    for key, saying in words.read(path.name).items():
        if key.startswith(("terminal.", "characters.")):
            plain_key = re.sub(r"\.(zero|one|two|few|many|other)$", "", key)
            found[plain_key] |= {field for _, field, _, _ in Formatter().parse(saying) if field}
    return found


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
    assert all(words.template(f"cause.{cause}") for cause in CAUSES.keys() - {"silent", "refused"})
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
    assert [phrase("ladder.games", count=n).plain for n in (1, 2)] == ["1 game", "2 games"]


def test_counts_have_their_plurals():
    words.speak(["pl"])
    said = [phrase("ladder.games", count=n).plain for n in (0, 1, 2, 5, 12, 21, 22, 112)]
    assert said == [
        "0 gier",
        "1 gra",
        "2 gry",
        "5 gier",
        "12 gier",
        "21 gier",
        "22 gry",
        "112 gier",
    ]


def test_generated_names_agree_in_gender_and_stay_distinct():
    assert words.in_language("Gentle Heron") == "Gentle Heron"
    words.speak(["pl"])
    assert words.in_language("Gentle Heron") == "Łagodna Czapla"
    assert words.in_language("Gentle Badger") == "Łagodny Borsuk"
    assert [words.in_language(name) for name in ("Ola", "Ola Heron")] == ["Ola", "Ola Heron"]
    english = {f"{adjective} {animal}" for adjective in ADJECTIVES for animal in ANIMALS}
    assert len(set(map(words.in_language, english)) - english) == len(english)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ola 👩\u200d🚀", "Ola 👩\u200d🚀"),
        ("🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f", None),
        ("علی\u200cرضا", None),
        ("👩\u200d🚀" * 32, None),
        ("O\u200dla\u202e\x1b[2J\U000e0041", "Ola[2J"),
        ("x" * 5000, "x" * 64),
        ("\x1b", "?"),
    ],
    ids=range(7),
)
def test_a_name_is_shown_whole_and_never_obeyed(name, shown):
    assert known_as(Participant(name=name)) == (shown or name)


@pytest.mark.parametrize(
    ("language", "first", "second", "shown"),
    [
        ("en", {}, {}, ["Player 1", "Player 2"]),
        ("pl", {}, {"bot": "remote"}, ["Gracz 1", "Gracz 2 (bot)"]),
        ("en", {"bot": "easy"}, {}, ["Easy bot", "Player 2"]),
        ("en", {}, {"name": "Ola"}, ["Deleted player", "Ola"]),
        ("en", {}, {"name": "Easy Bot", "bot": "easy"}, ["Deleted player", "Easy bot"]),
        ("en", {"name": "Ola"}, {"name": "Easy Bot 2", "bot": "easy"}, ["Ola", "Easy bot 2"]),
    ],
)
def test_a_replays_players_can_be_told_apart(language, first, second, shown):
    words.speak([language])
    assert player_names([Participant(**first), Participant(**second)]) == shown
