"""Running a program on either version's libraries."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.processes import PATIENCE, clean_environment
from tests.upgrade.fleet import code_of


def run(command, version, *, folder=None, typed="", status=0, **variables):
    """Run a command where Python finds this version's packages, and give what it prints."""
    ended = subprocess.run(
        command,
        env=clean_environment(**code_of(version), **variables),
        cwd=folder,
        input=typed,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
    )
    said = ended.stdout + ended.stderr
    assert ended.returncode == status, said
    assert status or ended.stderr == ""
    return said


def report_of(script, version, node, *arguments):
    """What one of this folder's scripts prints, as JSON."""
    path = Path(__file__).with_name(script)
    return json.loads(run([sys.executable, "-P", path, node.url, *arguments], version))
