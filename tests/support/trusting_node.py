"""A rigged node that reads a quiet room again only after `RIGGED_QUIET_MS`, or else an hour.

That safety net repairs almost any fault in time, and so would hide a broken recovery from a test.
"""

import os
import runpy
from pathlib import Path

from cubematch_server.rooms import cache

if __name__ == "__main__":
    assert cache._QUIET_MS
    cache._QUIET_MS = (int(os.environ.get("RIGGED_QUIET_MS", 3_600_000)),) * 2
    runpy.run_path(str(Path(__file__).with_name("rigged_node.py")), run_name="__main__")
