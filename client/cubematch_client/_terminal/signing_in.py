"""Being this terminal's player. A token that the server doesn't know is kept, and tried again."""

from cubematch_client import Client
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.text import phrase
from cubematch_client._terminal.visit import Visit
from cubematch_client._terminal.words import command, in_language

TOKENS_RETRIED = 3
"""Each costs a connection at every run. `me switch` tries them all."""


async def sign_in(visit: Visit) -> Client:
    """Connect as this terminal's player, as one whom the server knows again, or as a new one."""
    while True:
        token = visit.profile.token()
        if token and (client := await visit.connect_if_known(token)):
            await _tell_of_return(visit)
            return client
        if client := await _known_again(visit):
            visit.profile.keep_token(client.token, old_refused=True)
            visit.screen.say("unknown.back", name=in_language(client.player.name))
            return client
        if not token or await _chooses_new_player(visit):
            client = await visit.connect()
            visit.profile.keep_token(client.token, old_refused=bool(token))
            return client


async def present_player(visit: Visit) -> Client | None:
    """Whoever this terminal already is, with no new guest made to find out."""
    token = visit.profile.token()
    return await visit.connect_if_known(token) if token else None


async def _known_again(visit: Visit) -> Client | None:
    refused = [spare.token for spare in visit.profile.spares() if spare.refused]
    for token in refused[:TOKENS_RETRIED]:
        if client := await visit.connect_if_known(token):
            return client
    return None


async def _tell_of_return(visit: Visit) -> None:
    """The server knows both players now, so which to be is the player's choice."""
    if earlier := await _known_again(visit):
        visit.profile.note_known(earlier.token)
        name = in_language(earlier.player.name)
        visit.screen.say("unknown.also_back", name=name, command=visit.hint("me switch"))
        await visit.disconnect(earlier)


async def _chooses_new_player(visit: Visit) -> bool:
    """False to try the token again. A script's lines are its moves, so it is not asked."""
    screen = visit.screen
    screen.say("unknown.why", url=visit.address.url)
    while visit.keyboard.is_terminal:
        screen.say("unknown.choices")
        line = await visit.answer()
        if line is None or command(line) == "quit":
            raise Failed(phrase("me.unchanged"))
        if not line:
            return False
        if command(line) == "new":
            break
    screen.say("unknown.new")
    return True
