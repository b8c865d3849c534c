"""`cubematch parties`: the parties that you are or were in, and a finished one's results."""

from collections.abc import Sequence

from cubematch_client import Client, PartySummary, Phase, Refused
from cubematch_client._terminal.party import narration
from cubematch_client._terminal.session import TOO_NEW, Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import bold, columns, phrase, when


async def show(session: Session) -> None:
    screen, parties = session.screen, await (await sign_in(session)).parties()
    if screen.as_json:
        screen.dump(parties=parties)
        return
    if not parties:
        screen.say("party.none", command=session.with_server("play CODE"))
        return
    screen.show(bold(phrase("party.title")), *columns(list(map(_summary, parties))))
    _offer_return(session, parties)
    if key := next((party.results_key for party in parties if party.results_key), None):
        screen.say("party.to_results", link=session.address.link("results", key))


async def results(session: Session, link: str) -> None:
    key = session.read_link(link, "results")
    client = await sign_in(session)
    await session.learn_theme()
    found = await client.party_results(key)
    if session.screen.as_json:
        session.screen.dump(**vars(found))
    else:
        link = session.address.link("results", key)
        session.screen.show(*narration.results(found.standings, client.player.id, link))


async def remind(session: Session, client: Client) -> None:
    """Tell of a party that is going on without the player."""
    try:
        _offer_return(session, await client.parties())
    except Refused as refused:
        if refused.code not in TOO_NEW:
            raise


def _offer_return(session: Session, parties: Sequence[PartySummary]) -> None:
    if code := next((one.party for one in parties if one.playing and one.phase != Phase.OVER), ""):
        session.screen.say("party.to_return", code=code, link=session.address.invite(code))


def _summary(party: PartySummary) -> tuple[object, ...]:
    return (
        party.party,
        when(party.created),
        phrase(f"party.format.{party.format}", "mode.other"),
        phrase("party.players", count=party.players),
        phrase(f"party.phase.{party.phase}", "party.phase.playing"),
        phrase("party.hosting") if party.hosting else "",
    )
