"""Being this terminal's player. A token that the server doesn't know is kept, and tried again."""

from cubematch_client import Client
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import phrase
from cubematch_client._terminal.wording.words import command, in_language

TOKENS_RETRIED = 3
"""Each costs a connection at every run. `me switch` tries them all."""


async def sign_in(session: Session) -> Client:
    """Connect as this terminal's player, as one whom the server knows again, or as a new one."""
    while True:
        token = session.profile.token()
        if token and (client := await session.connect_if_known(token)):
            await _tell_of_return(session)
            return client
        if client := await _known_again(session):
            session.profile.keep_token(client.token, old_refused=True)
            session.screen.say("unknown.back", name=in_language(client.player.name))
            return client
        if not token or await _chooses_new_player(session):
            client = await session.connect()
            session.profile.keep_token(client.token, old_refused=bool(token))
            return client


async def present_player(session: Session) -> Client | None:
    """Whoever this terminal already is, with no new guest made to find out."""
    token = session.profile.token()
    return await session.connect_if_known(token) if token else None


async def _known_again(session: Session) -> Client | None:
    refused = [spare.token for spare in session.profile.spares() if spare.refused]
    for token in refused[:TOKENS_RETRIED]:
        if client := await session.connect_if_known(token):
            return client
    return None


async def _tell_of_return(session: Session) -> None:
    """The server knows both players now, so which to be is the player's choice."""
    if earlier := await _known_again(session):
        session.profile.note_known(earlier.token)
        name = in_language(earlier.player.name)
        session.screen.say("unknown.also_back", name=name, command=session.with_server("me switch"))
        await session.disconnect(earlier)


async def _chooses_new_player(session: Session) -> bool:
    """False to try the token again. A script's lines are its moves, so it is not asked."""
    screen = session.screen
    screen.say("unknown.why", url=session.address.url)
    while session.keyboard.is_terminal:
        screen.say("unknown.choices")
        line = await session.answer()
        if line is None or command(line) == "quit":
            raise Failed(phrase("me.unchanged"))
        if not line:
            return False
        if command(line) == "new":
            break
    screen.say("unknown.new")
    return True
