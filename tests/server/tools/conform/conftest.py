import sys
from pathlib import Path

import pytest


@pytest.fixture
def raw_client():
    """The command that starts the raw client. Add its switches."""
    return [sys.executable, str(Path(__file__).with_name("raw_client.py"))]
