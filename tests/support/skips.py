"""A pytest plugin that sums skips up by what to install, and enforces CUBEMATCH_NO_SKIPS."""

import os
import re
from collections import Counter

import pytest

_REMEDY = re.compile(r"needs .+?: (?:install|run) (.+)")
"""The reason that `need` gives. A test that skips by itself is summed up if it says the same."""


def _remedy(report):
    _file, _line, reason = report.longrepr
    found = _REMEDY.search(reason)
    return found and found[1]


# First and a wrapper, so that it surrounds the list of skips that pytest prints.
@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    stats = terminalreporter.stats
    if not (skipped := stats.get("skipped")):
        return (yield)

    stats["skipped"] = [report for report in skipped if not _remedy(report)]
    try:
        return (yield)
    finally:
        stats["skipped"] = skipped  # The last line counts them all.
        _sum_up(terminalreporter, skipped)


def _sum_up(terminal, skipped):
    if remedies := Counter(filter(None, map(_remedy, skipped))):
        terminal.section("skipped for want of a program", yellow=True)
    for remedy, count in sorted(remedies.items(), key=lambda pair: (-pair[1], pair[0])):
        terminal.line(f"{count} {'test needs' if count == 1 else 'tests need'} {remedy}")
    if os.environ.get("CUBEMATCH_NO_SKIPS"):
        terminal.line(f"{len(skipped)} skipped, and CUBEMATCH_NO_SKIPS allows none.", red=True)


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput"):
        return  # With `-n`, the process that gathers the results decides.
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CUBEMATCH_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
