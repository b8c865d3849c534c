"""The pins themselves: that they leave nothing out, and that the recorder leaves them alone."""

import re
from base64 import b64decode
from functools import partial

import pytest

from tests.release import record
from tests.release.page import SCREENS
from tests.release.stage import PINNED, RELEASES, read_lines, releases_with

UNTAPED_ERRORS = {"not_yet", "too_many_blocked"}
"""Only their names are pinned. One takes an older node, and the other a limit that may change."""


def named_in(release, pattern):
    surface = (PINNED / release / "surface.txt").read_text("utf-8")
    return set(re.findall(f"^{pattern}$", surface, re.M))


def test_this_version_is_pinned():
    assert record.version() in RELEASES, record.__doc__


def test_the_recorder_never_rewrites_a_version(monkeypatch):
    monkeypatch.setattr(record, "version", lambda: RELEASES[0])
    with pytest.raises(SystemExit, match="is pinned already"):
        record.main()


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_has_pinned_every_message_error_and_phase_that_it_had(release):
    folder = PINNED / release
    named = partial(named_in, release)

    steps = [step for path in folder.glob("exchanges/*") for step in read_lines(path)]
    sent = [step["send"] for step in steps if isinstance(step.get("send"), dict)]
    frames = [step["receive"] for step in steps if "receive" in step]
    used = {f"{request['type']}.{field}" for request in sent for field in request}
    used |= {request["type"] for request in sent}
    assert named(r"request (\w+(?:\.\w+)?)") - used == set()
    assert named(r"frame (\w+)") == {frame["type"] for frame in frames}
    errors = {frame["code"] for frame in frames if frame["type"] == "error"}
    assert named(r"error (\w+)") - UNTAPED_ERRORS == errors

    (facts,) = read_lines(folder / "stored/facts.jsonl")
    stored = {(room["mode"], room["phase"]) for room in facts["rooms"].values()}
    phases = named(r"python Phase\.\w+ is '(\w+)'")
    assert {phase for mode, phase in stored if mode == "points"} == phases
    assert {phase for mode, phase in stored if mode == "classic"} == phases - {"between"}


@pytest.mark.parametrize("release", releases_with("commands.jsonl"))
def test_a_release_has_pinned_a_success_and_a_mistake_of_every_command(release):
    commands = sorted(named_in(release, r"command ((?:(?! takes | reads | needs )[\w -])+)"))
    statuses = {command: set() for command in commands}
    for step in read_lines(PINNED / release / "commands.jsonl"):
        command = max((one for one in commands if f"{step['run']} ".startswith(f"{one} ")), key=len)
        statuses[command].add(step["status"])
    del statuses["cubematch-server admin"]  # It does nothing by itself.
    assert [command for command, seen in statuses.items() if not seen >= {0, 2}] == []


@pytest.mark.parametrize("release", releases_with("links.jsonl"))
def test_a_release_has_pinned_every_link_and_stored_format_that_it_had(release):
    links = {pin["kind"] for pin in read_lines(PINNED / release / "links.jsonl")}
    assert named_in(release, r"link (\w+)") <= links <= SCREENS.keys()

    # A release writes only its newest formats, so the older ones are in the older backups.
    records = [
        one for path in PINNED.glob("*/stored/backup.jsonl") for one in read_lines(path)[1:-1]
    ]
    formats = {f"{record['kind']}/{b64decode(record['value'])[0]}" for record in records}
    assert named_in(release, r"stores (\S+)") - formats == set()
