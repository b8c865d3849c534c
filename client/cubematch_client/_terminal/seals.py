"""Telling the player whether a round's seal held."""

from cubematch_client import View
from cubematch_client._seals import Finding
from cubematch_client._terminal.visit import Visit


def report_seal(visit: Visit, view: View, finding: Finding) -> None:
    if finding.holds is False:
        visit.seal_broken = True
        visit.screen.say("seal_broken")
    elif view.seal:
        visit.screen.say("seal_holds" if finding.in_time else "seal_unseen")
