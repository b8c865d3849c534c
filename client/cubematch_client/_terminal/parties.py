"""`cubematch parties`: the parties that you are or were in, and a finished one's results."""

from collections.abc import Sequence

from cubematch_client import Client, Phase, Refused, Standing, YourParty
from cubematch_client._terminal import party_story
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.text import bold, columns, phrase, when
from cubematch_client._terminal.visit import TOO_NEW, Visit


async def show(visit: Visit) -> None:
    screen, parties = visit.screen, await (await sign_in(visit)).parties()
    if screen.as_json:
        screen.dump(parties=parties)
        return
    if not parties:
        screen.say("party.none", command=visit.hint("play CODE"))
        return
    screen.show(bold(phrase("party.title")), *columns(list(map(_summary, parties))))
    _offer_return(visit, parties)
    if key := next((party.results_key for party in parties if party.results_key), None):
        screen.say("party.to_results", link=visit.address.link("results", key))


async def results(visit: Visit, link: str) -> None:
    key = visit.read_link(link, "results")
    client = await sign_in(visit)
    await visit.learn_theme()
    found = await client.party_results(key)
    if visit.screen.as_json:
        visit.screen.dump(**vars(found))
    else:
        show_results(visit, found.standings, client.player.id, key)


def show_results(visit: Visit, standings: Sequence[Standing], you: str, key: str | None) -> None:
    screen = visit.screen
    screen.show(None, bold(phrase("party.over")), *party_story.table(standings, you), None)
    for one in standings:
        if one.id == you:
            screen.show(party_story.score(standings, one))
            if one.place == 1 and one.points:
                screen.show(bold(phrase("party.won")))
    if key:
        screen.say("party.results", link=visit.address.link("results", key))


async def remind(visit: Visit, client: Client) -> None:
    """Tell of a party that is going on without the player."""
    try:
        _offer_return(visit, await client.parties())
    except Refused as refused:
        if refused.code not in TOO_NEW:
            raise


def _offer_return(visit: Visit, parties: Sequence[YourParty]) -> None:
    if code := next((one.party for one in parties if one.playing and one.phase != Phase.OVER), ""):
        visit.screen.say("party.to_return", code=code, link=visit.address.invite(code))


def _summary(party: YourParty) -> tuple[object, ...]:
    return (
        party.party,
        when(party.created),
        phrase(f"party.format.{party.format}", "mode.other"),
        phrase("party.players", count=party.players),
        phrase(f"party.phase.{party.phase}", "party.phase.playing"),
        phrase("party.hosting") if party.hosting else "",
    )
