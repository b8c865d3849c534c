"""An earlier release's own code, installed from its commit."""

from functools import cache

import pytest

from bench.driver import release

_install = cache(release.install)


def released(version):
    """The environment in which `python -P` runs this release. Without it, the test is skipped."""
    try:
        return {"PYTHONPATH": str(_install(version))}
    except release.NoCommit as lack:
        pytest.skip(str(lack))
