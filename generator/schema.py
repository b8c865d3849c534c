"""JSON Schema, from the message types.

msgspec's own generator can't say that `null` is allowed in a request and never sent in a frame.
Only keywords that draft 7 has too are used inside `$defs`, so that AsyncAPI can embed them.
"""

import inspect
from typing import Any, get_args

import msgspec.inspect as types

from cubematch_protocol import VERSION
from cubematch_protocol.frames import Frame, ServerMessage
from cubematch_protocol.requests import ClientMessage, Request
from cubematch_protocol.seal import Deal

Json = dict[str, Any]

_ABOUT = (
    "Validate against `#/$defs/ClientMessage`, `#/$defs/ServerMessage` or `#/$defs/View`. "
    "A later server may add fields, and values of `mode`, `phase`, `reason`, `event` and `code`, "
    "so all of those are left open. Ignore a frame of an unknown `type` before you validate."
)


def schema() -> Json:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Cubematch protocol, version {VERSION}",
        "description": _ABOUT,
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": Definitions("#/$defs/").by_name,
    }


def name_of(record: type) -> str:
    """Some requests share their `type` with their reply, so messages are named by direction."""
    suffix = "Request" if issubclass(record, Request) else "Frame" * issubclass(record, Frame)
    return record.__name__ + suffix


def messages(union: Any) -> dict[str, str]:
    """The name of each message's definition, by its `type`."""
    return {kind.__struct_config__.tag: name_of(kind) for kind in get_args(union)}


class Definitions:
    """A definition for each record that a message can hold, with references under `prefix`."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.by_name: dict[str, Json] = {
            "ClientMessage": {"description": "Any request that a client sends."},
            "ServerMessage": {"description": "Any frame that a server sends."},
        }
        for name, union in ("ClientMessage", ClientMessage), ("ServerMessage", ServerMessage):
            kinds = map(types.type_info, get_args(union))
            self.by_name[name]["oneOf"] = [self._value(kind) for kind in kinds]
        self._value(types.type_info(Deal))

    def _value(self, kind: types.Type) -> Json:
        match kind:
            case types.Metadata():
                return (kind.extra_json_schema or {}) | self._value(kind.type)
            case types.StructType():
                return self._record(kind)
            case types.UnionType():
                given = [self._value(one) for one in kind.types if one != types.NoneType()]
                return given[0] if len(given) == 1 else {"anyOf": given}
            case types.BoolType():
                return {"type": "boolean"}
            case types.IntType():
                return _given(type="integer", minimum=kind.ge, maximum=kind.le)
            case types.StrType():
                return _given(type="string", pattern=kind.pattern, maxLength=kind.max_length)
            case types.LiteralType():
                return {"type": "string", "enum": list(kind.values)}
            case types.VarTupleType():
                return {"type": "array", "items": self._value(kind.item_type)}
            case types.TupleType(item_types=(first, *rest)) if all(one == first for one in rest):
                size = {"minItems": len(kind.item_types), "maxItems": len(kind.item_types)}
                return {"type": "array", "items": self._value(first), **size}
            case types.DictType(value_type=types.AnyType()):
                return {"type": "object"}
            case types.DictType():
                return {
                    "type": "object",
                    "propertyNames": self._value(kind.key_type),
                    "additionalProperties": self._value(kind.value_type),
                }
        raise TypeError(f"the generator has no schema for {kind}")

    def _record(self, record: types.StructType) -> Json:
        name = name_of(record.cls)
        if name not in self.by_name:
            tag = {"type": {"type": "string", "const": record.tag}} if record.tag else {}
            # It takes its place before its parts do, which puts the reference in reading order.
            definition = self.by_name[name] = {
                "description": " ".join(inspect.cleandoc(record.cls.__doc__ or "").split()),
                "type": "object",
                "required": [*tag, *(field.name for field in record.fields if field.required)],
            }
            definition["properties"] = tag | {
                field.name: self._field(field, nullable=issubclass(record.cls, Request))
                for field in record.fields
            }
        return {"$ref": self._prefix + name}

    def _field(self, field: types.Field, *, nullable: bool) -> Json:
        value = self._value(field.type)
        if field.required or not nullable:
            return value
        about = value.pop("description")
        return {"description": about, "anyOf": [*value.get("anyOf", [value]), {"type": "null"}]}


def _given(**keywords: object) -> Json:
    return {name: value for name, value in keywords.items() if value is not None}
