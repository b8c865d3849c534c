"""Joins JavaScript modules into one script, because every request costs a phone a round trip.

Python has no maintained bundler that runs without Node or a binary of its own. This one reads only
the forms in the patterns below, formatted as Biome formats them, and refuses any other.

Each module becomes a function that runs once and returns its exports. An `export let` can change
after it is imported, so it becomes a variable that all the modules share. The page's bundles are
classic scripts, because a browser never fetches a module again once that has failed.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

_LOADER = "app/loading.js"
"""Its `runScript` does the fetching for `import()`."""

_COMMENT = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)
_INDENT = re.compile(r"^ +", re.MULTILINE)
_NAMED = re.compile(r'^(import|export) \{([\w\s,]*)\} from "(\.[^"]+\.js)";\n', re.MULTILINE)
_TEXT = re.compile(r'^import (\w+) from "(\.[^"]+)" with \{ type: "text" \};\n', re.MULTILINE)
_CONSTANT = re.compile(r"^export ((?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_VARIABLE = re.compile(r"^export let (\w+)", re.MULTILINE)
_LATER = re.compile(r'\bimport\("(\.[^"]+\.js)"\)')
_UNREAD = re.compile(r"^(?:import|export)\b.*|\bimport[(.].*", re.MULTILINE)


class CannotBundle(Exception):
    """A fault in the page's source."""


@dataclass(slots=True)
class _Module:
    code: str = ""
    imports: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each module's path, and the names taken from it."""
    constants: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    later: list[str] = field(default_factory=list)
    """The modules that it loads with `import()`."""


class Bundler:
    """Modules are named by their paths under `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._modules: dict[str, _Module] = {}

    def library(self, entry: str) -> str:
        """A module that exports what `entry` does, and imports nothing."""
        names = ", ".join(self._module(entry).constants)
        return f"{self._whole(entry)}export const {{ {names} }} = {_exports_of(entry)};\n"

    def snippet(self, entry: str) -> str:
        """A script that shares no name with any other."""
        return f'"use strict";\n{{\n{self._whole(entry)}}}\n'

    def program(self, entry: str, publish: Callable[[str, bytes], str]) -> str:
        """Publish a script for `entry`, and one for each `import()`. Gives the first's address."""
        first = self._needed_by(entry)
        reached = list(first)
        for path in reached:
            for later in self._module(path).later:
                reached += [each for each in self._needed_by(later) if each not in reached]

        def script(entry: str, paths: list[str], head: str = "") -> str:
            code = _LATER.sub(lambda call: load(call[1].removeprefix("./")), self._joined(paths))
            return publish(posixpath.basename(entry), f'"use strict";\n{head}{code}'.encode())

        def load(path: str) -> str:
            address = script(path, [each for each in self._needed_by(path) if each not in first])
            return f'{_exports_of(_LOADER)}.runScript("{address}").then(() => {_exports_of(path)})'

        return script(entry, first, self._shared_variables(reached))

    def _whole(self, entry: str) -> str:
        paths = self._needed_by(entry)
        return self._shared_variables(paths) + self._joined(paths)

    def _needed_by(self, entry: str) -> list[str]:
        """`entry` and all that it imports, in the order in which a browser would run them."""
        order: list[str] = []

        def visit(path: str, importers: tuple[str, ...]) -> None:
            if path in importers:
                raise CannotBundle(f"Imports run in a circle: {', '.join((*importers, path))}")
            if path not in order:
                for source, _ in self._module(path).imports:
                    visit(source, (*importers, path))
                order.append(path)

        visit(entry, ())
        return order

    def _shared_variables(self, paths: Iterable[str]) -> str:
        owners: dict[str, str] = {}
        for path in paths:
            for name in self._module(path).variables:
                if owners.setdefault(name, path) != path:
                    raise CannotBundle(f"Both {owners[name]} and {path} have `export let {name}`")
        return "const $modules = {};\n" + "".join(f"let {name};\n" for name in owners)

    def _joined(self, paths: Iterable[str]) -> str:
        return "".join(map(self._wrapped, paths))

    def _wrapped(self, path: str) -> str:
        module = self._module(path)
        # Two later scripts may hold the same module.
        lines = [f"{_exports_of(path)} ??= (() => {{"]
        for source, names in module.imports:
            offer = self._module(source)
            if missing := set(names) - {*offer.constants, *offer.variables}:
                raise CannotBundle(f"{path} imports {min(missing)}, which {source} lacks")
            if constants := [name for name in names if name in offer.constants]:
                lines.append(f"const {{ {', '.join(constants)} }} = {_exports_of(source)};")
        lines += [module.code.strip(), f"return {{ {', '.join(module.constants)} }};", "})();\n"]
        return "\n".join(lines)

    def _module(self, path: str) -> _Module:
        if path not in self._modules:
            self._modules[path] = self._parse(path)
        return self._modules[path]

    def _parse(self, path: str) -> _Module:
        module = _Module()

        def beside(relative: str) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))

        def named(found: re.Match[str]) -> str:
            names = found[2].replace(",", " ").split()
            if "as" in names:
                raise CannotBundle(f"{path} gives an import another name")
            module.imports.append((beside(found[3]), names))
            if found[1] == "export":
                module.constants += names
            return ""

        def constant(found: re.Match[str]) -> str:
            module.constants.append(found[2])
            return found[1]

        def variable(found: re.Match[str]) -> str:
            module.variables.append(found[1])
            return found[1]

        def later(found: re.Match[str]) -> str:
            module.later.append(beside(found[1]))
            return f'import("./{beside(found[1])}")'

        def text(found: re.Match[str]) -> str:
            return f"const {found[1]} = {json.dumps(self._read(beside(found[2])))};\n"

        code = _COMMENT.sub("", self._read(path))
        if any(line.count("`") % 2 for line in code.splitlines()):
            # What looks like a comment or an import could be a part of it.
            raise CannotBundle(f"{path} has a template literal of more than one line")
        code = _VARIABLE.sub(variable, _CONSTANT.sub(constant, _NAMED.sub(named, code)))
        if unread := _UNREAD.search(_LATER.sub("", _TEXT.sub("", code))):
            raise CannotBundle(f"{path} has a form that the bundler can't read: {unread[0]}")
        module.code = unindented(_TEXT.sub(text, _LATER.sub(later, code)))
        return module

    def _read(self, path: str) -> str:
        return (self._root / path).read_text(encoding="utf-8")


def unindented(source: str) -> str:
    return _INDENT.sub("", source)


def _exports_of(path: str) -> str:
    return f'$modules["{path}"]'
