"""JSON Merge Patch (RFC 7396) between views."""

from collections.abc import Mapping
from itertools import compress
from operator import ne
from typing import Any

import msgspec
from msgspec.structs import astuple

from cubematch_protocol.view import View

Patch = dict[str, Any]


def merge(target: Any, patch: Any) -> Any:
    """Apply a merge patch to any JSON value, and leave both arguments as they were."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def patched(view: View, patch: Patch) -> View:
    """The view after a `diff` or a `reveal`. Fields that `View` lacks are dropped."""
    return msgspec.convert(merge(msgspec.to_builtins(view), msgspec.to_builtins(patch)), View)


def between(before: View, after: View) -> Patch:
    """The smallest patch that turns one view into the other, ready to be encoded."""
    patch = {}
    for name in compress(View.__struct_fields__, map(ne, astuple(before), astuple(after))):
        value = getattr(after, name)
        patch[name] = None if value is False else value  # A view leaves out what is false.
    # A merge patch changes an object key by key, and these two can lose keys.
    if before.board and after.board and "board" in patch:
        patch["board"] = _changed_holes(before.board, after.board)
    if before.result and after.result and "result" in patch:
        patch["result"] = _difference(*map(msgspec.to_builtins, (before.result, after.result)))
    return patch


def _changed_holes(before: dict[str, int], after: dict[str, int]) -> Mapping[str, int | None]:
    return {hole: after.get(hole) for hole, _ in sorted(before.items() ^ after.items())}


def _difference(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    patch = {
        key: _difference(was, value) for key, value in new.items() if (was := old.get(key)) != value
    }
    return patch | dict.fromkeys(key for key in old if key not in new)
