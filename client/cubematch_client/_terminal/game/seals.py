"""Telling the player whether a round's seal held."""

from cubematch_client import View
from cubematch_client._seals import Finding
from cubematch_client._terminal.session import Session


def report_seal(session: Session, view: View, finding: Finding) -> None:
    if finding.holds is False:
        session.seal_broken = True
        session.screen.say("seal_broken")
    elif view.seal:
        session.screen.say("seal_holds" if finding.in_time else "seal_unseen")
