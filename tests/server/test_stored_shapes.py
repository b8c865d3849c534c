"""A stored shape may change only with a new format, since older nodes drop or refuse what is new.

`stored_shapes.txt` has a line for each format of each kind. Add lines to it, and never edit one
that has been released.
"""

import importlib
import pkgutil
from pathlib import Path
from typing import get_args

from msgspec import inspect

import cubematch_server
from cubematch_protocol.fields import Mode
from cubematch_server.abilities import KINDS
from cubematch_server.store.formats import Kind

SHAPES = Path(__file__).with_name("stored_shapes.txt")


def described(shape):
    """What its bytes can be. An array's field names are not stored, so they are left out."""
    match shape:
        case inspect.Metadata(type=inner):
            return described(inner)
        case inspect.StructType(array_like=True, fields=fields):
            return f"[{', '.join(described(one.type) for one in fields)}]"
        case inspect.StructType(fields=fields):
            return f"{{{', '.join(f'{one.name}: {described(one.type)}' for one in fields)}}}"
        case inspect.LiteralType(values=values) if set(values) == set(get_args(Mode)):
            return "mode"  # Nodes announce each mode by its name.
        case inspect.LiteralType(values=values):
            return "|".join(map(repr, values))
        case inspect.EnumType(cls=members):
            return "|".join(repr(one.value) for one in members)
        case inspect.UnionType(types=types):
            return "|".join(map(described, types))
        case inspect.TupleType(item_types=types):
            return f"[{', '.join(map(described, types))}]"
        case inspect.CollectionType(item_type=item):
            return f"[{described(item)}...]"
        case inspect.DictType(key_type=key, value_type=value):
            return f"{{{described(key)}: {described(value)}...}}"
    return type(shape).__name__.removesuffix("Type").lower()


def test_no_stored_shape_has_changed_without_a_new_format():
    lines = [
        f"{kind.name}/{number} {described(inspect.type_info(shape))}"
        for kind in KINDS
        for number, shape in enumerate(kind.shapes, 1)
    ]
    assert sorted(lines) == sorted(SHAPES.read_text().splitlines()), (
        "see 'Add a stored field' in docs/guides/contributing.md"
    )


def test_every_kind_is_announced():
    names = [
        one.name for one in pkgutil.walk_packages(cubematch_server.__path__, "cubematch_server.")
    ]
    modules = [importlib.import_module(name) for name in names if "__main__" not in name]
    kinds = {one for module in modules for one in vars(module).values() if isinstance(one, Kind)}
    assert kinds == set(KINDS)
