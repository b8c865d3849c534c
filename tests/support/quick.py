"""The pytest option `--quick`: the tests that give the most for a minute's wait.

A test is in the tier unless its place or a fixture shows that it is slow, so a new test needs no
label. docs/guides/contributing.md describes the rule for people.
"""

from pathlib import Path

TESTS = Path(__file__).parents[1]

SLOW_PLACES = {
    *("browser", "chaos", "faults", "upgrade"),  # They wait for pages, leases and timeouts.
    *("conform", "hosting"),  # Most of their tests run a command, with no fixture to show it.
    *("test_origins.py", "test_tutorial.py"),  # They run Chromium and the conformance kit.
    "test_strength.py",  # It plays hundreds of games between bots.
    "test_exit_statuses.py",  # It runs every command, as a process of its own.
}
"""The names of folders and files, at any depth."""

SLOW_FIXTURES = {"own", "browser", "cubematch"}
"""Each starts a process for one test or file. The `node` that all tests share is started once."""

LOBBY = "matchmaking"
"""All of a node's players share its queue and its open tables, so the tests in this folder need
nodes of their own. They are in the tier all the same, except for those of faults."""


def in_slow_place(path):
    """The files at the top of tests/ are slow too: they build, install and deploy the project."""
    if not path.is_relative_to(TESTS):
        return False
    at_top = path.parent == TESTS and path.suffix == ".py"
    return at_top or not SLOW_PLACES.isdisjoint(path.relative_to(TESTS).parts)


def is_quick(path, fixtures):
    """`fixtures` includes those that the test's own fixtures use."""
    of_lobby = path.parent.name == LOBBY and "faults" not in path.name
    return not in_slow_place(path) and (of_lobby or SLOW_FIXTURES.isdisjoint(fixtures))


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tier that takes a minute")


def pytest_report_header(config):
    if config.getoption("quick"):
        return "--quick: the slow tests are left out, as docs/guides/contributing.md describes"
    return None


def pytest_ignore_collect(collection_path, config):
    """Importing the slow tests would cost every worker seconds."""
    return (config.getoption("quick") and in_slow_place(collection_path)) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        slow = [item for item in items if not is_quick(item.path, item.fixturenames)]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if is_quick(item.path, item.fixturenames)]
