"""`cubematch friends`: listing friends, finding one by name, and removing or blocking somebody."""

from collections.abc import Sequence
from contextlib import aclosing

from rich.text import Text

from cubematch_client import Client, Friend
from cubematch_client._terminal.commands.games import unfinished_games
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.game import blocking, views
from cubematch_client._terminal.game.blocking import Person
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.letters import fold
from cubematch_client._terminal.wording.text import bold, columns, known_as, phrase, pictured


async def show(session: Session) -> None:
    screen, lists = session.screen, await (await _arrive(session)).friends()
    if screen.as_json:
        screen.dump(friends=lists.friends, blocked=lists.blocked)
        return
    if lists.friends:
        screen.show(bold(phrase("friends.title", count=len(lists.friends))))
        screen.show(*columns(list(map(_summary, lists.friends))))
        screen.say("friends.to_challenge", command=session.with_server("play --friend NAME"))
    else:
        screen.say("friends.none", command=session.with_server("play --new"))
    if lists.blocked:
        screen.show(None, bold(phrase("friends.blocked_title")))
        screen.show(*columns([(pictured(one),) for one in lists.blocked]))
        screen.say("friends.to_unblock", command=session.with_server("friends unblock NAME"))


async def remove(session: Session, typed: str) -> None:
    client = await _arrive(session)
    friend = await find_friend(session, client, typed)
    await session.confirm(phrase("friends.remove", name=known_as(friend)))
    await client.unfriend(friend.id)
    session.screen.say("friends.removed", name=known_as(friend))


async def block(session: Session, typed: str) -> None:
    client = await _arrive(session)
    games, friends = await unfinished_games(client), (await client.friends()).friends
    playing = [game.opponent for game in games if game.opponent]
    people: list[Person] = [*friends, *(one for one in playing if not views.is_house_bot(one))]
    await blocking.block(session, client, _find(session, typed, people, "friends.no_such_opponent"))


async def unblock(session: Session, typed: str) -> None:
    client = await _arrive(session)
    person = _find(session, typed, (await client.friends()).blocked, "friends.not_blocked")
    await client.unblock(person.id)
    session.screen.say("friends.unblocked", name=known_as(person))


async def find_friend(session: Session, client: Client, typed: str) -> Person:
    return _find(session, typed, (await client.friends()).friends, "friends.no_such_friend")


async def find_bot(session: Session, client: Client, typed: str) -> Person:
    async with aclosing(client.lobby()) as lobbies:
        bots = (await anext(lobbies)).bots
    return _find(session, typed, bots, "lobby.no_such_bot", listed_by="lobby")


async def _arrive(session: Session) -> Client:
    client = await sign_in(session)
    await session.learn_theme()
    return client


def _find(
    session: Session, typed: str, people: Sequence[Person], unknown: str, listed_by: str = "friends"
) -> Person:
    """The one person whom an id, a name or its start means. `unknown` is the saying for none."""
    match list({one.id: one for one in _named(typed, people)}.values()):
        case [person]:
            return person
        case []:
            raise Unclear(
                phrase(unknown, typed=f'"{typed}"', command=session.with_server(listed_by))
            )
        case several:
            rows = columns([(one.id, *_summary(one)) for one in several])
            raise Unclear(Text("\n").join([phrase("friends.which", typed=f'"{typed}"'), *rows]))


def _named(typed: str, people: Sequence[Person]) -> list[Person]:
    if not (wanted := fold(typed.strip())):
        return []
    # The id comes first, since anybody can take another player's id as a name.
    return (
        [one for one in people if one.id == typed.strip()]
        or [one for one in people if wanted in (fold(known_as(one)), fold(one.name))]
        or [one for one in people if f" {wanted}" in f" {fold(known_as(one))}"]
    )


def _summary(person: Person) -> tuple[object, ...]:
    if not isinstance(person, Friend):
        return pictured(person), "", ""
    wins = phrase("friends.wins", mine=person.wins[0], theirs=person.wins[1])
    return pictured(person), wins, bold(phrase("friends.online")) if person.online else ""
