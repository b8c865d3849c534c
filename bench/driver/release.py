"""Install an earlier release from its commit, for the benchmark and for the tests.

    python bench/driver/release.py 0.1.0    prints the folder to put on PYTHONPATH

Only the release's own packages are installed. It runs on this Python, with today's dependencies,
so any difference from today's code is ours.
"""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMITS = {"0.1.0": "b18e228a4330a241e5e7330d985fbb466985497d"}

_PACKAGES = ("protocol/cubematch_protocol", "server/cubematch_server", "client/cubematch_client")
_SPECIFICATION = ("protocol/schema.json", "protocol/asyncapi.yaml")
_WHERE = """
import importlib.util, sys
for name in sys.argv[1:]:
    print(importlib.util.find_spec(name).origin)
"""


class NoCommit(Exception):
    """This copy of the project lacks the release. The message says what to install."""


class Shadowed(Exception):
    """The release is installed, but this Python would run other code in its place."""


def install(version):
    """The folder that, as PYTHONPATH, makes `python -P` run this release."""
    folder = ROOT / ".releases" / f"{version}-{COMMITS[version][:12]}"
    if not folder.exists():
        _unpack(_archive(version), version, folder)
    _check(version, folder)
    return folder


def _archive(version):
    commit = COMMITS[version]
    command = ["git", "-C", ROOT, "archive", "--format=zip", commit, *_PACKAGES, *_SPECIFICATION]
    try:
        return subprocess.run(command, capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise NoCommit("needs `git` on PATH: install Git (Debian: git)") from None
    except subprocess.CalledProcessError as failure:
        said = failure.stderr.decode(errors="replace").partition("\n")[0]
        raise NoCommit(
            f"needs release {version}'s commit, {commit[:7]} (git says {said!r}): "
            "install the project's history (`git fetch --unshallow`, or a full clone)"
        ) from None


def _unpack(archive, version, folder):
    """Lay the release out as its wheel does. The folder appears whole, or not at all."""
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
        site.mkdir()
        for package in _PACKAGES:
            (source / package).rename(site / Path(package).name)
        for file in _SPECIFICATION:
            (source / file).rename(site / "cubematch_protocol" / Path(file).name)
        # Without its own metadata, the release would give today's version as its own.
        metadata = site / f"cubematch-{version}.dist-info" / "METADATA"
        metadata.parent.mkdir()
        metadata.write_text(f"Metadata-Version: 2.1\nName: cubematch\nVersion: {version}\n")
        try:
            site.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another process has just installed it.
                raise


def _check(version, folder):
    """Today's packages have the same names, and would stand in for a missing one in silence."""
    names = [Path(package).name for package in _PACKAGES]
    found = subprocess.run(
        [sys.executable, "-P", "-c", _WHERE, *names],
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    ).stdout.splitlines()
    if found != [str(folder / name / "__init__.py") for name in names]:
        raise Shadowed(f"Python does not find release {version} in {folder}. Delete that folder.")


if __name__ == "__main__":
    try:
        print(install(sys.argv[1]))
    except (NoCommit, Shadowed) as problem:
        sys.exit(str(problem))
