"""Checks the view and the seal verdict that a client printed against what it was sent."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from cubematch_protocol.view import Reason, Result, Seated, View
from cubematch_server.tools.conform.fault import Fault, Json

_REQUIRED = {"phase", "seat", "ply", "board", "score", "result", "reason", "winner"}
"""The fields that a client must print. Any others are checked only if it prints them."""

_KNOWN = {"view": View, "result": Result, "players": Seated}
_SEARCHED = 200
"""How many lines that open with a brace are tried, from the end."""


def check(stdout: str, endings: Sequence[Json]) -> None:
    """A view can change after the game is over, so any of its `endings` will do."""
    printed = _last_view(stdout)
    wrong = min((list(_differences("view", printed, sent)) for sent in endings), key=len)
    if wrong:
        more = f"; and {len(wrong) - 3} more" if len(wrong) > 3 else ""
        raise Fault(
            f"The client's last view is wrong: {'; '.join(wrong[:3])}{more}. A `room` replaces the "
            "view. A patch is merged into it at every depth, and its `null` removes a key."
        )


def check_seal(stdout: str, truth: str) -> None:
    """`truth` is `holds` or `broken`."""
    said = re.findall(r"^seal (holds|broken)\s*$", stdout, re.MULTILINE)
    if not said:
        raise Fault("The client printed neither `seal holds` nor `seal broken`, as a whole line.")
    if said[-1] != truth:
        raise Fault(f"The client printed `seal {said[-1]}`, but should have said `seal {truth}`.")


def _last_view(stdout: str) -> Json:
    for brace in reversed(list(re.finditer(r"^\{", stdout, re.MULTILINE))[-_SEARCHED:]):
        try:
            value: Json = json.JSONDecoder().raw_decode(stdout, brace.start())[0]
        except (ValueError, RecursionError):
            continue
        if "phase" in value:
            return value
    last = stdout.strip().rpartition("\n")[2]
    raise Fault(
        "The client printed no view. It must print one as a JSON object, from the start of a line. "
        + (f"Its standard output ends: {last[:100]}" if last else "Its standard output is empty.")
    )


def _differences(path: str, printed: Any, sent: Any) -> Iterator[str]:
    name = path.rpartition(".")[2].partition("[")[0]
    if name == "reason" and sent not in list(Reason):
        return  # A client may keep its own word for a reason that it doesn't know.
    if isinstance(printed, dict) and isinstance(sent, dict):
        if kind := _KNOWN.get(name):
            keys = [k for k in kind.__struct_fields__ if k in _REQUIRED or _has(printed.get(k))]
        else:
            keys = sorted(printed.keys() | sent.keys())
        for key in keys:
            yield from _differences(f"{path}.{key}", printed.get(key), sent.get(key))
    elif isinstance(printed, list) and isinstance(sent, list) and len(printed) == len(sent):
        for index, pair in enumerate(zip(printed, sent, strict=True)):
            yield from _differences(f"{path}[{index}]", *pair)
    elif printed != sent and (_has(printed) or _has(sent)):
        yield f"`{path}` is {_shown(printed)}, but should be {_shown(sent)}"


def _has(value: Any) -> bool:
    """Typed languages print an absent field as its empty value. But 0 is a seat and a character."""
    return bool(value) or type(value) is int


def _shown(value: Any) -> str:
    text = "absent" if value is None else json.dumps(value, separators=(",", ":"))
    return text if len(text) <= 40 else text[:40] + "…"
