"""What Windows needs, as far as another system can show it."""

import errno
import sys
import threading
from unittest.mock import AsyncMock

import pytest
from structlog.testing import capture_logs

from cubematch_server.hosting import windows, workers
from cubematch_server.settings import OperatorError
from tests.support.processes import Node


def failure(winerror):
    error = OSError(errno.EINVAL, "failed")
    error.winerror = winerror
    return error


@pytest.mark.parametrize(("failures", "warnings"), [(3, 0), (250, 1)])
async def test_a_failed_accept_is_followed_by_another(failures, warnings):
    accept = AsyncMock(side_effect=[*[failure(64)] * failures, "a peer"])
    with capture_logs() as logged:
        assert await windows.next_peer(accept, lambda: True) == "a peer"
    assert len(logged) == warnings


async def test_a_closed_listener_is_not_tried_again():
    with pytest.raises(OSError, match="failed"):
        await windows.next_peer(AsyncMock(side_effect=failure(64)), lambda: False)


def test_a_closing_console_is_kept_waiting_while_the_server_stops(monkeypatch):
    happened = []
    monkeypatch.setattr(threading.Event, "wait", lambda *_: happened.append("wait"))
    ctrl_c, close = 0, 2

    assert not windows.hear_console(lambda: happened.append("stop"), ctrl_c)
    assert windows.hear_console(lambda: happened.append("stop"), close)

    assert happened == ["stop", "wait"]


def test_workers_are_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    workers.check(1)
    with pytest.raises(OperatorError, match="only one process would accept"):
        workers.check(2)


def test_a_folder_whose_name_the_output_cannot_spell(own, tmp_path):
    env = {"PATH": "", "PYTHONIOENCODING": "cp1252"}
    node = own(Node, None, "--data", tmp_path / "Paweł", env=env)
    assert "Pawe\\u0142" in node.output
