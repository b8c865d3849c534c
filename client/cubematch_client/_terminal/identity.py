"""`cubematch me`, about the player: their name, picture and rating, and deletion."""

from rich.text import Text

from cubematch_client import Client, Code, Player, Refused
from cubematch_client._terminal import careers
from cubematch_client._terminal.exits import Failed, Unclear
from cubematch_client._terminal.moves import characters_named
from cubematch_client._terminal.signing_in import present_player, sign_in
from cubematch_client._terminal.text import columns, face, faces, phrase, rating
from cubematch_client._terminal.visit import Visit
from cubematch_client._terminal.words import characters, command, in_language
from cubematch_protocol.names import could_be_generated

PICTURES_A_ROW = 5


async def show(visit: Visit) -> None:
    screen, client = visit.screen, await sign_in(visit)
    career = await client.career()
    if screen.as_json:
        screen.dump(player=client.player, career=career)
        return
    await describe(visit, client.player)
    if career:
        screen.show(careers.record(career), *careers.rank(career))
    screen.say("me.id", id=client.player.id)
    if not all(spare.refused for spare in visit.profile.spares()):
        screen.say("me.others", command=visit.hint("me switch"))


async def rename(visit: Visit, name: str) -> None:
    client = await sign_in(visit)
    try:
        player = await client.rename(name)
    except Refused as refused:
        if refused.code != Code.BAD_MESSAGE:
            raise
        raise Failed(phrase("me.too_long")) from None
    if name and name != player.name and could_be_generated(player.name):
        visit.screen.say("me.name_dropped")
    await describe(visit, player)


async def picture(visit: Visit, typed: str | None) -> None:
    client = await sign_in(visit)
    await visit.learn_theme()
    if typed is None:
        _list_pictures(visit, client.player)
    else:
        await describe(visit, await client.set_picture(_character(visit, typed) if typed else None))


def _list_pictures(visit: Visit, player: Player) -> None:
    every = [face(character) for character in range(len(characters()))]
    rows = [every[at : at + PICTURES_A_ROW] for at in range(0, len(every), PICTURES_A_ROW)]
    visit.screen.show(*columns(rows))
    if player.picture is not None:
        visit.screen.say("me.picture", face=face(player.picture))
    visit.screen.say("me.pick_picture", command=visit.hint("me picture NAME"))


def _character(visit: Visit, typed: str) -> int:
    match characters_named(typed):
        case [character]:
            return character
        case []:
            raise Unclear(phrase("me.no_picture", typed=typed, command=visit.hint("me picture")))
        case several:
            raise Unclear(phrase("me.which_picture", typed=typed, faces=faces(several, "or")))


async def switch(visit: Visit) -> None:
    """Offer each other player whose token this terminal has kept, until one is chosen."""
    screen, present = visit.screen, await present_player(visit)
    offered: set[str] = set()
    for spare in visit.profile.spares():
        if not (client := await visit.connect_if_known(spare.token)):
            continue
        await visit.disconnect(client)
        if client.player.id in offered or (present and present.player.id == client.player.id):
            continue
        offered.add(client.player.id)
        screen.say("me.switch", name=name_of(client))
        if command(await visit.answer() or "") == "yes":
            visit.profile.keep_token(spare.token, old_refused=present is None)
            await describe(visit, client.player)
            return
    raise Failed(phrase("me.unchanged" if offered else "me.no_other", url=visit.address.url))


async def delete(visit: Visit) -> None:
    url = visit.address.url
    if not (client := await present_player(visit)):
        visit.screen.say("unknown.why" if visit.profile.token() else "me.nobody", url=url)
        visit.screen.say("me.unchanged")
        return
    await confirm(visit, phrase("me.delete", name=name_of(client), url=url))
    await client.forget()
    visit.profile.forget()
    visit.screen.say("me.deleted")


def name_of(client: Client) -> str:
    return in_language(client.player.name)


async def confirm(visit: Visit, warning: Text) -> None:
    visit.screen.show(warning, phrase("me.confirm"))
    if command(await visit.answer() or "") != "yes":
        raise Failed(phrase("me.unchanged"))


async def describe(visit: Visit, player: Player) -> None:
    screen = visit.screen
    screen.say("me.name", name=in_language(player.name))
    if player.public_name:
        screen.say("me.public_name", name=in_language(player.public_name))
    if player.picture is not None:
        await visit.learn_theme()
        screen.say("me.picture", face=face(player.picture))
    screen.say("me.unrated" if player.rating is None else "me.rating", rating=rating(player))
