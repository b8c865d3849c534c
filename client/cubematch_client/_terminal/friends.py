"""`cubematch friends`: listing friends, finding one by name, and removing or blocking somebody."""

from collections.abc import Sequence
from contextlib import aclosing

from rich.text import Text

from cubematch_client import Blocked, Client, Friend, OnlineBot, Opponent, Seated, View
from cubematch_client._terminal import story
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.games import unfinished_games
from cubematch_client._terminal.identity import confirm
from cubematch_client._terminal.letters import fold
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.text import bold, columns, known_as, phrase, pictured
from cubematch_client._terminal.visit import Visit

Person = Friend | Blocked | Opponent | Seated | OnlineBot


async def show(visit: Visit) -> None:
    screen, lists = visit.screen, await (await _arrive(visit)).friends()
    if screen.as_json:
        screen.dump(friends=lists.friends, blocked=lists.blocked)
        return
    if lists.friends:
        screen.show(bold(phrase("friends.title", count=len(lists.friends))))
        screen.show(*columns(list(map(_summary, lists.friends))))
        screen.say("friends.to_challenge", command=visit.hint("play --friend NAME"))
    else:
        screen.say("friends.none", command=visit.hint("play --new"))
    if lists.blocked:
        screen.show(None, bold(phrase("friends.blocked_title")))
        screen.show(*columns([(pictured(one),) for one in lists.blocked]))
        screen.say("friends.to_unblock", command=visit.hint("friends unblock NAME"))


async def remove(visit: Visit, typed: str) -> None:
    client = await _arrive(visit)
    friend = await find_friend(visit, client, typed)
    await confirm(visit, phrase("friends.remove", name=known_as(friend)))
    await client.unfriend(friend.id)
    visit.screen.say("friends.removed", name=known_as(friend))


async def block(visit: Visit, typed: str) -> None:
    client = await _arrive(visit)
    games, friends = await unfinished_games(client), (await client.friends()).friends
    playing = [game.opponent for game in games if game.opponent]
    people: list[Person] = [*friends, *(one for one in playing if not story.is_house_bot(one))]
    await _block(visit, client, _find(visit, typed, people, "friends.no_such_opponent"))


async def block_opponent(visit: Visit, client: Client, view: View) -> None:
    other = story.opponent(view)
    if other is None or other.deleted or story.is_house_bot(other):
        visit.screen.say("friends.nobody_to_block")
    else:
        await _block(visit, client, other)


async def unblock(visit: Visit, typed: str) -> None:
    client = await _arrive(visit)
    person = _find(visit, typed, (await client.friends()).blocked, "friends.not_blocked")
    await client.unblock(person.id)
    visit.screen.say("friends.unblocked", name=known_as(person))


async def find_friend(visit: Visit, client: Client, typed: str) -> Person:
    return _find(visit, typed, (await client.friends()).friends, "friends.no_such_friend")


async def find_bot(visit: Visit, client: Client, typed: str) -> Person:
    async with aclosing(client.lobby()) as lobbies:
        bots = (await anext(lobbies)).bots
    return _find(visit, typed, bots, "lobby.no_such_bot", listed_by="lobby")


async def _arrive(visit: Visit) -> Client:
    client = await sign_in(visit)
    await visit.learn_theme()
    return client


async def _block(visit: Visit, client: Client, person: Person) -> None:
    await client.block(person.id)
    undo = visit.hint("friends unblock NAME")
    visit.screen.say("friends.blocked", name=known_as(person), command=undo)


def _find(
    visit: Visit, typed: str, people: Sequence[Person], unknown: str, listed_by: str = "friends"
) -> Person:
    """The one person whom an id, a name or its start means. `unknown` is the saying for none."""
    match list({one.id: one for one in _named(typed, people)}.values()):
        case [person]:
            return person
        case []:
            raise Unclear(phrase(unknown, typed=f'"{typed}"', command=visit.hint(listed_by)))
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
