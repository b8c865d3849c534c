"""Each version's Python library, against a node of the other version."""

import cubematch_client
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.players import BY_PLAY, LOSER_RATING, WINNER_RATING
from tests.upgrade.programs import report_of


def test_the_old_library_copes_with_being_slowed_and_refused(start_node):
    report = report_of("crowd.py", OLD, start_node(cost_per_player=600))
    assert report == {"rooms": 60, "refusals": ["rate_limited"]}


def test_a_library_works_against_the_other_versions_node(direction, there):
    version = direction[0]

    report = report_of("tour.py", version, there)

    assert (report["library"] == cubematch_client.__file__) == (version == NEW)
    played, replayed = report["bot"]["plies"]
    assert report["bot"]["reason"] in BY_PLAY
    assert (report["bot"]["seal_holds"], replayed) == (True, played)
    assert report["table"] == {"results": 1, "seals_hold": [True] * 3, "rematch": "aborted"}
    assert report["queue"] == {"ratings": [WINNER_RATING, LOSER_RATING]}
    assert report["device"] == {"name": "Aleksandra", "games": 3, "after_forget": "bad_token"}
