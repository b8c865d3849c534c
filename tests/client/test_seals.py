"""Both seal trackers, against the cases in seal_cases.json.

A case's views read `PHASE PLY [rROUND] [SEAL] [pushes=N] [deal=SEAL] [mode=MODE]`, where a seal is
the letter of a deal, and `pushes` brings a result. At `restart`, a new tracker takes over with what
the last one kept. The case gives the seal and the finding for its last view: `open` (nothing to
compare), `holds`, `late` (it holds, but came after the line) or `broken`.

Unless it `needs_round`, each case is also played as a 0.1.0 server would send it, and as old and
new nodes would in turn.
"""

import json
import subprocess
from copy import copy
from itertools import cycle
from pathlib import Path

import msgspec
import pytest

from cubematch_client import Room, View
from cubematch_client._seals import SealTracker
from cubematch_protocol import frames
from cubematch_protocol.seal import seal_of
from tests.support.needs import need

HERE = Path(__file__).parent
CARDS = [[0, 1], [2, 3]]
DEALS = {name: json.dumps({"salt": name, "cards": CARDS, "cubes": {}}) for name in "ABC"}
SEALS = {name: seal_of(deal) for name, deal in DEALS.items()}
FLEETS = {"new": [True], "old": [False], "old, new": [False, True], "new, old": [True, False]}
"""Whether each view in turn has its `round`."""
HOLDS = {"open": None, "holds": True, "late": True, "broken": False}


def view_of(line, mode, numbered):
    if line == "restart":
        return None
    phase, ply, *words = line.split()
    named = dict(word.split("=") for word in words if "=" in word)
    view = {"mode": named.get("mode", mode), "phase": phase, "ply": int(ply)}
    for word in words:
        if word in SEALS:
            view["seal"] = SEALS[word]
            named.setdefault("deal", word)
        elif word.startswith("r") and numbered:
            view["round"] = int(word[1:])
    if "pushes" in named:
        pushes = [{"seat": 0, "hole": "a1"}] * int(named["pushes"])
        deal = DEALS[named["deal"]]
        view["result"] = {"reason": "match", "deal": deal, "cards": CARDS, "pushes": pushes}
    return view | {"seat": 0, "players": []}


CASES = [
    {
        "name": f"{case['name']} ({fleet})",
        "views": [
            view_of(line, case["mode"], numbered)
            for line, numbered in zip(case["views"], cycle(FLEETS[fleet]))
        ],
        "seal": SEALS.get(case["seal"]),
        "finding": case["finding"],
    }
    for case in json.loads((HERE / "seal_cases.json").read_text())
    for fleet in (["new"] if case.get("needs_round") else FLEETS)
]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


@each(CASES)
def test_the_python_tracker(case):
    kept = {}

    def keep(sealed):
        kept[sealed.seal] = copy(sealed)

    tracker = SealTracker(keep=keep)
    for view in case["views"]:
        if view is None:
            tracker = SealTracker(kept.values(), keep)
        else:
            finding = tracker.see(msgspec.convert(view, View))
    assert (finding.seal, finding.holds) == (case["seal"], HOLDS[case["finding"]])
    if finding.holds:
        assert finding.in_time is (case["finding"] == "holds")


@each([case for case in CASES if None not in case["views"]])
def test_a_python_room(case):
    first, *later = (msgspec.convert(view, View) for view in case["views"])
    room = Room(None, None, frames.Room(room="K7QM2X", seq=0, now=0, view=first))
    for view in later:
        room._show(0, view)
    assert (room.seal, room.seal_holds) == (case["seal"], HOLDS[case["finding"]])


def test_the_javascript_tracker_and_room():
    command = [need("node"), "--test-reporter=tap", HERE.with_name("browser") / "seals.test.js"]
    run = subprocess.run(
        command, input=json.dumps(CASES), capture_output=True, encoding="utf-8", timeout=100
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"# pass {len(CASES)}\n" in run.stdout
