"""`cubematch me`, about the player: their name, picture and rating, and deletion."""

from cubematch_client import Client, Code, Player, Refused
from cubematch_client._terminal.commands import careers
from cubematch_client._terminal.exits import Failed, Unclear
from cubematch_client._terminal.game.moves import characters_named
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import present_player, sign_in
from cubematch_client._terminal.wording.text import columns, face, faces, phrase, rating
from cubematch_client._terminal.wording.words import characters, command, in_language
from cubematch_protocol.names import could_be_generated

PICTURES_A_ROW = 5


async def show(session: Session) -> None:
    screen, client = session.screen, await sign_in(session)
    career = await client.career()
    if screen.as_json:
        screen.dump(player=client.player, career=career)
        return
    await describe(session, client.player)
    if career:
        screen.show(careers.record(career), *careers.rank(career))
    screen.say("me.id", id=client.player.id)
    if not all(spare.refused for spare in session.profile.spares()):
        screen.say("me.others", command=session.with_server("me switch"))


async def rename(session: Session, name: str) -> None:
    client = await sign_in(session)
    try:
        player = await client.rename(name)
    except Refused as refused:
        if refused.code != Code.BAD_MESSAGE:
            raise
        raise Failed(phrase("me.too_long")) from None
    if name and name != player.name and could_be_generated(player.name):
        session.screen.say("me.name_dropped")
    await describe(session, player)


async def picture(session: Session, typed: str | None) -> None:
    client = await sign_in(session)
    await session.learn_theme()
    if typed is None:
        _list_pictures(session, client.player)
    else:
        await describe(
            session, await client.set_picture(_character(session, typed) if typed else None)
        )


def _list_pictures(session: Session, player: Player) -> None:
    every = [face(character) for character in range(len(characters()))]
    rows = [every[at : at + PICTURES_A_ROW] for at in range(0, len(every), PICTURES_A_ROW)]
    session.screen.show(*columns(rows))
    if player.picture is not None:
        session.screen.say("me.picture", face=face(player.picture))
    session.screen.say("me.pick_picture", command=session.with_server("me picture NAME"))


def _character(session: Session, typed: str) -> int:
    match characters_named(typed):
        case [character]:
            return character
        case []:
            raise Unclear(
                phrase("me.no_picture", typed=typed, command=session.with_server("me picture"))
            )
        case several:
            raise Unclear(phrase("me.which_picture", typed=typed, faces=faces(several, "or")))


async def switch(session: Session) -> None:
    """Offer each other player whose token this terminal has kept, until one is chosen."""
    screen, present = session.screen, await present_player(session)
    offered: set[str] = set()
    for spare in session.profile.spares():
        if not (client := await session.connect_if_known(spare.token)):
            continue
        await session.disconnect(client)
        if client.player.id in offered or (present and present.player.id == client.player.id):
            continue
        offered.add(client.player.id)
        screen.say("me.switch", name=name_of(client))
        if command(await session.answer() or "") == "yes":
            session.profile.keep_token(spare.token, old_refused=present is None)
            await describe(session, client.player)
            return
    raise Failed(phrase("me.unchanged" if offered else "me.no_other", url=session.address.url))


async def delete(session: Session) -> None:
    url = session.address.url
    if not (client := await present_player(session)):
        session.screen.say("unknown.why" if session.profile.token() else "me.nobody", url=url)
        session.screen.say("me.unchanged")
        return
    await session.confirm(phrase("me.delete", name=name_of(client), url=url))
    await client.forget()
    session.profile.forget()
    session.screen.say("me.deleted")


def name_of(client: Client) -> str:
    return in_language(client.player.name)


async def describe(session: Session, player: Player) -> None:
    screen = session.screen
    screen.say("me.name", name=in_language(player.name))
    if player.public_name:
        screen.say("me.public_name", name=in_language(player.public_name))
    if player.picture is not None:
        await session.learn_theme()
        screen.say("me.picture", face=face(player.picture))
    screen.say("me.unrated" if player.rating is None else "me.rating", rating=rating(player))
