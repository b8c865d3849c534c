"""The fuzzer, briefly. `./run soak fuzz` gives it ten minutes."""

from collections import Counter

from tests.chaos.fuzz import fuzz, target
from tests.chaos.inputs import REQUESTS


def never_decoded(outcomes):
    decoded = {sent for sent, outcome in outcomes if outcome not in ("bad_message", "closed")}
    return {kind.tag for kind in REQUESTS} - decoded


async def test_any_input_gets_a_reply_an_error_or_a_close(tmp_path):
    outcomes = Counter()
    with target(tmp_path) as fleet:
        # The seed doesn't fix the deals, which steer the inputs, so one run can miss a request.
        for seed in range(1, 6):
            outcomes += await fuzz(fleet.nodes[0], seed=seed, cases=10)
            if not never_decoded(outcomes):
                break

    assert fleet.tracebacks() == []
    # A fuzzer that the first check always turns away would pass too, and show nothing.
    assert never_decoded(outcomes) == set()
    assert outcomes.keys() >= {
        ("bytes", "101"),
        ("bytes", "400"),
        ("frames", "answered"),
        ("frames", "closed"),
        ("push", "diff"),
        ("push", "bad_message"),
    }
