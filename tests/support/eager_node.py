"""A rigged node whose queue pairs any two ratings at once, where it would take some seconds."""

import math
import runpy
from pathlib import Path

from cubematch_server.matchmaking import queue

if __name__ == "__main__":
    assert queue._FIRST_WINDOW
    queue._FIRST_WINDOW = math.inf
    runpy.run_path(str(Path(__file__).with_name("rigged_node.py")), run_name="__main__")
