"""Everything that the terminal says or understands, from its language files and the page's."""

import gettext
import json
import locale
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cubematch_client._terminal.wording.letters import fold
from cubematch_protocol.names import NameWords

if sys.platform == "win32":
    import ctypes

FOLDER = Path(__file__).parents[1] / "lang"
SHARED_FOLDER = Path(__file__).parents[2] / "web" / "lang"
"""The page's files, for the characters' names and whatever else both clients say alike."""

_languages: list[dict[str, str]] = []
"""The sayings of the reader's language, and then those of English."""
_commands: dict[str, str] = {}
_characters: list[str] = []
_name_words: list[NameWords] = []
"""Empty if the reader's language leaves generated names in English."""


def preferred_languages() -> list[str]:
    """The user's locales, such as `pl_PL.UTF-8`, best first."""
    chosen = os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or ""
    if not chosen and sys.platform == "win32":
        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return [*os.getenv("LANGUAGE", "").split(":"), chosen]


def speak(locales: Iterable[str]) -> None:
    """Use the first of these that has a file. English fills what it lacks."""
    files = {
        path.stem.lower(): path.name
        for folder in (SHARED_FOLDER, FOLDER)
        for path in folder.glob("*.json")
    }
    tags = (tag for name in locales for tag in _tags(name) if tag in files)
    file_name = files[next(tags, "en")]
    english, chosen = read(files["en"]), read(file_name)
    _name_words[:] = _read_name_words(file_name)
    _languages[:] = chosen, english
    rename([name for key, name in (english | chosen).items() if key.startswith("characters.")])
    _commands.clear()
    for key, spellings in [*english.items(), *chosen.items()]:
        section, _, meaning = key.rpartition(".")
        if section == "terminal.commands":
            _commands.update({fold(spelling): meaning for spelling in spellings.split(",")})


def rename(names: Sequence[str]) -> None:
    """Call the characters by these names from now on."""
    _characters[:] = names


def characters() -> Sequence[str]:
    """Their names, by number."""
    return _characters


def command(line: str) -> str | None:
    """The command that a line means, in this language or in English."""
    return _commands.get(fold(line.rstrip("!")))


def spellings(*meanings: str) -> list[str]:
    """The usual way to type each of these commands, in the reader's language."""
    return [template(f"commands.{meaning}").partition(",")[0] for meaning in meanings]


def template(*keys: str, count: int | None = None) -> str:
    """The first of these sayings that exists, with `{places}` for its values.

    A key is in the terminal's own file, unless it starts with a slash. A saying that depends on a
    number has a form for each plural category of its language, and `count` picks the form.
    """
    for key in keys:
        path = key[1:] if key.startswith("/") else f"terminal.{key}"
        for sayings in _languages:
            forms = () if count is None else (_plural_category(sayings, count), "other")
            for found in (*(f"{path}.{form}" for form in forms), path):
                if found in sayings:
                    return sayings[found]
    raise KeyError(keys)


def in_language(name: str) -> str:
    """A generated name, such as `Gentle Heron`, as the page says it. Any other name stays."""
    return _name_words[0].translate(name) if _name_words else name


def _read_name_words(file_name: str) -> list[NameWords]:
    path = SHARED_FOLDER / file_name
    section = json.loads(path.read_bytes()).get("names") if path.exists() else None
    return [NameWords(**section)] if section else []


def _plural_category(sayings: dict[str, str], count: int) -> str:
    """A language's `plurals` give each category's condition on `n`, in gettext's notation."""
    for key, condition in sayings.items():
        section, _, category = key.rpartition(".")
        if section == "terminal.plurals" and gettext.c2py(condition)(count):
            return category
    return "other"


def read(file_name: str) -> dict[str, str]:
    """A language's sayings by dotted key, with the terminal's own under `terminal`."""
    sayings: dict[str, str] = {}
    for path, section in ((SHARED_FOLDER / file_name, ()), (FOLDER / file_name, ("terminal",))):
        if path.exists():
            sayings.update(_flatten(json.loads(path.read_bytes()), section))
    return sayings


def _flatten(value: object, keys: tuple[object, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flatten(inner, (*keys, key))
    elif isinstance(value, str):
        yield ".".join(map(str, keys)), value


def _tags(name: str) -> tuple[str, str]:
    """`pt_BR.UTF-8` is `pt-br`, or else `pt`."""
    tag = re.split("[.@]", name)[0].lower().replace("_", "-")
    return tag, tag.partition("-")[0]


speak(preferred_languages())
