"""The public surface, read from the code and from a running node, as one fact to a line.

A later surface may have more facts and must keep these. `X needs Y` goes the other way: X may come
to need less, and never more.
"""

import ast
import enum
import inspect
import itertools
import json
import re
import subprocess
import tomllib
import typing
from pathlib import Path

import numpy as np
from typer.main import get_command

import cubematch_client
import cubematch_env
from cubematch_server.abilities import KINDS
from cubematch_server.settings import Settings
from cubematch_server.tools.conform.groups import OPTIONAL
from cubematch_server.tools.conform.situations import SITUATIONS
from tests.release.launcher import programs
from tests.release.stage import get
from tests.spec.support import ROOT
from tests.support.needs import need
from tests.support.processes import free_port
from tests.support.schema import SCHEMA

ROUTES = (
    *("/", "/healthz", "/readyz", "/theme.json"),
    *("/cubematch.js", "/schema.json", "/asyncapi.yaml"),
)

_OWN_CONSTRUCTORS = ("Client", "Move", "env")
"""The library makes its other objects itself."""


def breaks(pinned, present):
    """Why a program that was written for the pinned facts might fail on the present ones."""
    gone = (f"gone: {fact}" for fact in pinned - present if " needs " not in fact)
    needs = (fact for fact in present - pinned if " needs " in fact)
    new = (f"new: {fact}" for fact in needs if fact.partition(" needs ")[0] in pinned)
    return sorted((*gone, *new))


async def surface(stage):
    port = free_port()
    stage.start(variables={"CUBEMATCH_METRICS_PORT": str(port)})
    await (await stage.player()).ask("join", room="none")  # A counter shows once it has counted.
    return {
        *protocol(SCHEMA["$defs"]),
        *(f"error {code}" for code in cubematch_client.Code),
        *python(cubematch_client),
        *python(cubematch_env),
        *_observation(),
        *javascript(ROOT / "client/cubematch_client/web", stage.node.ws),
        *_programs(),
        *_kit(),
        *_variables(),
        *_packages(),
        *_links(),
        *(f"stores {kind_and_format}" for kind in KINDS for kind_and_format in kind.abilities()),
        *(f"route {path}" for path in ROUTES if get(stage.node.url + path)),
        *_metrics(get(f"http://127.0.0.1:{port}/metrics").decode()),
    }


def protocol(definitions):
    def resolved(shape):
        return definitions[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape

    def facts(path, shape):
        shape = resolved(shape)
        yield path
        if "type" in shape:
            yield f"{path} can be {shape['type']}"
        yield from (f"{path} can be {json.dumps(value)}" for value in shape.get("enum", ()))
        for choice in shape.get("anyOf", ()):
            yield from facts(path, choice)
        for inside in ("items", "additionalProperties"):
            if isinstance(shape.get(inside), dict):
                yield from facts(f"{path}[]", shape[inside])
        for name, field in shape.get("properties", {}).items():
            if name != "type":
                yield from facts(f"{path}.{name}", field)
                if name in shape.get("required", ()):
                    yield f"{path} {'needs' if path.startswith('request') else 'always has'} {name}"

    for word, union in (("request", "ClientMessage"), ("frame", "ServerMessage")):
        for message in map(resolved, definitions[union]["oneOf"]):
            yield from facts(f"{word} {message['properties']['type']['const']}", message)
    yield from facts("deal", definitions["Deal"])


def python(module):
    for name in module.__all__:
        yield (path := f"python {name}")
        value = getattr(module, name)
        if typing.get_origin(value) is typing.Literal:
            yield from (f"{path} can be {choice!r}" for choice in typing.get_args(value))
        elif inspect.isfunction(value):
            yield from _function(path, value)
        elif inspect.isclass(value):
            yield from _class(path, value)
            bases = (base.__name__ for base in value.__mro__[1:])
            yield from (f"{path} is a {base}" for base in bases if base.endswith("Error"))
            if name in _OWN_CONSTRUCTORS:
                yield from _function(path, value)


def _class(path, kind):
    if issubclass(kind, enum.Enum):
        yield from (f"{path}.{member.name} is {member.value!r}" for member in kind)
        return
    for owner in kind.__mro__:
        if owner is not kind and not owner.__module__.startswith("cubematch"):
            continue
        members = dict.fromkeys(_attributes(owner)) | vars(owner)
        for name, member in members.items():
            if name in ("__aenter__", "__aiter__", "__call__") or not name.startswith("_"):
                yield f"{path}.{name}"
                if inspect.isfunction(member):
                    yield from _function(f"{path}.{name}", member)


def _attributes(kind):
    yield from inspect.get_annotations(kind)
    for node in ast.walk(ast.parse(inspect.getsource(kind))):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield name


def _function(path, function):
    if inspect.iscoroutinefunction(function):
        yield f"{path} is awaited"
    elif not inspect.isclass(function):
        yield f"{path} is called"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters, 1):
        yield f"{path} takes {parameter.name}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path} takes {parameter.name} as argument {place}"
        if parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
            yield f"{path} needs {parameter.name}"


def _observation():
    """A trained policy depends on the size of each array, and on the place of each part."""
    space = cubematch_env.env().observation_space("player_0")
    yield from (f"observation {key} is {array.shape}" for key, array in space.items())
    for name, part in cubematch_env.parts(np.arange(*space["observation"].shape)).items():
        yield f"observation has {name} of {part.shape} at {part.min()}"


def javascript(folder, url):
    script = Path(__file__).with_name("surface.js")
    return subprocess.check_output([need("node"), script, folder, url], text=True).splitlines()


def _programs():
    for name, (module, _) in programs().items():
        yield from command(name, get_command(module.app))


def command(words, found):
    yield (path := f"command {words}")
    places = itertools.count(1)
    for parameter in found.params:
        is_argument = parameter.param_type_name == "argument"
        for name in [f"argument {next(places)}"] if is_argument else parameter.opts:
            yield f"{path} takes {name}{'' if is_argument or parameter.is_flag else ' VALUE'}"
            yield from (f"{path} takes {name} {v}" for v in parameter.type_descriptor.choices or ())
            if parameter.required:
                yield f"{path} needs {name}"
        if parameter.envvar:
            yield f"{path} reads {parameter.envvar}"
    for name, inner in getattr(found, "commands", {}).items():
        yield from command(f"{words} {name}", inner)


def _kit():
    yield from (f"conform has the situation {one.name}" for one in (*SITUATIONS, *OPTIONAL))
    yield from (f"conform has the group {one.group}" for one in OPTIONAL if one.group)


def _packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    yield from (f"extra {name}" for name in project["optional-dependencies"] if name != "dev")
    declarations = ROOT / json.loads((ROOT / "package.json").read_bytes())["types"]
    for name in re.findall(r"^export type (\w+)", declarations.read_text("utf-8"), re.M):
        yield f"typescript {name}"


def _links():
    """The manual's list, so that each link that it promises must be pinned."""
    promised = (ROOT / "docs/reference/surface.md").read_text("utf-8")
    yield from (f"link {kind}" for kind in re.findall(r"`/#(\w+)=", promised))


def _variables():
    for name in Settings.variables().values():
        if not name.startswith("CUBEMATCH_INTERNAL_"):
            yield f"variable {name}"
    for name in re.findall(
        r"\$\{(CUBEMATCH_\w+)", (ROOT / "docker-compose.yml").read_text("utf-8")
    ):
        yield f"variable {name} of Compose"


def _metrics(page):
    for name, kind in re.findall(r"^# TYPE (cubematch_(?!internal_)\w+) (\w+)", page, re.M):
        yield f"metric {name} is a {kind}"
        for labels in re.findall(rf"^{name}\{{(.*)\}}", page, re.M):
            yield from (f"metric {name} by {label}" for label in re.findall(r'(\w+)="', labels))
