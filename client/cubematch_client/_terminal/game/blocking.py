"""Blocking a player, from a game or from the list of friends."""

from cubematch_client import BlockedPlayer, Client, Friend, OnlineBot, Opponent, Seated, View
from cubematch_client._terminal.game import views
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import known_as

Person = Friend | BlockedPlayer | Opponent | Seated | OnlineBot


async def block_opponent(session: Session, client: Client, view: View) -> None:
    other = views.opponent(view)
    if other is None or other.deleted or views.is_house_bot(other):
        session.screen.say("friends.nobody_to_block")
    else:
        await block(session, client, other)


async def block(session: Session, client: Client, person: Person) -> None:
    await client.block(person.id)
    undo = session.with_server("friends unblock NAME")
    session.screen.say("friends.blocked", name=known_as(person), command=undo)
