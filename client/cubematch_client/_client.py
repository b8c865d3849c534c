"""What a player can ask of a server."""

import secrets
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import fields
from typing import Self

from cubematch_client._address import DEFAULT_SERVER, Address
from cubematch_client._connection import Connection
from cubematch_client._errors import BadAddress
from cubematch_client._lobby import Challenges, Feed, Lobby, Queueing
from cubematch_client._notices import NoticeHook
from cubematch_client._party import Party
from cubematch_client._replies import Friends, Invitation, PartyResults, Transfer
from cubematch_client._room import Room
from cubematch_protocol import VERSION, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import Ladder, Level, Mode, PartyFormat, Starter
from cubematch_protocol.lobby import Anchor, Career, Device, LiveGame, PastGame, Ranked
from cubematch_protocol.party import PartySummary
from cubematch_protocol.replay import SavedGame


class Client:
    """One player on one server. Use it with `async with`.

    `server` is an address, or those of several nodes to take in turn. `token` makes you an earlier
    player again, as does a `transfer` code from another device, or the code of a player `card`.
    `name` renames you, `device` labels this client among your devices, and `bot` declares you a
    program, for good.

    A node is pinged after `patience` seconds of silence in a game, and has as long again to answer.
    After `give_up_after` seconds with no server, whatever is waiting raises `Unreachable`.

    `on_online` gets False when the connection is lost, and True when it is back. `on_store_full` is
    called when a request has to wait because the server's store is full. `on_notice` gets `notice`
    and `server_closed` whenever either changes.
    """

    def __init__(
        self,
        server: str | Sequence[str] = DEFAULT_SERVER,
        *,
        token: str | None = None,
        transfer: str | None = None,
        card: str | None = None,
        name: str | None = None,
        device: str | None = None,
        bot: bool = False,
        on_online: Callable[[bool], None] | None = None,
        on_store_full: Callable[[], None] | None = None,
        on_notice: NoticeHook | None = None,
        patience: float = 0.75,
        give_up_after: float = 300,
    ) -> None:
        urls = [server] if isinstance(server, str) else server
        addresses = [Address.parse(url) for url in urls]
        if not addresses:
            raise BadAddress("give at least one server's address")
        if not (patience > 0 and give_up_after > 0):
            raise ValueError("patience and give_up_after must be above zero")
        if sum(secret is not None for secret in (token, transfer, card)) > 1:
            raise ValueError("give only one of a token, a transfer code and a card")
        self._connection = Connection(
            addresses,
            requests.Hello(
                protocols=(VERSION,),
                token=token,
                name=name,
                bot=bot or None,
                transfer=transfer,
                card=card,
                device=device,
            ),
            on_online=on_online,
            on_store_full=on_store_full,
            on_notice=on_notice,
            patience=patience,
            give_up_after=give_up_after,
        )
        self._ask = self._connection.ask
        self._rooms = self._connection.rooms
        self._parties = self._connection.parties
        self._queue = Queueing(self._connection)
        self._lobby_feed = Feed(self._connection, requests.Lobby, frames.Lobby)
        self._games_feed = Feed(self._connection, requests.Games, frames.Games)
        self._challenges = Challenges(self._connection, self._games_feed)

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close("the client is closed")

    @property
    def player(self) -> frames.Player:
        """Your public id, name and rating, as the server last gave them."""
        return self._connection.player

    @property
    def token(self) -> str:
        """The secret that makes a later `Client` this player again."""
        return self._connection.token

    @property
    def unfinished(self) -> tuple[str, ...]:
        """The codes of your unfinished rooms, newest first, as far as this client has heard."""
        return tuple(reversed(self._rooms.unfinished))

    @property
    def push_key(self) -> str | None:
        """The server's key for Web Push, if it sends notifications."""
        return self._connection.push_key

    @property
    def notice(self) -> str | None:
        """What the server's operator is announcing, if anything. Show it as text."""
        return self._connection.notices.text

    @property
    def server_closed(self) -> bool:
        """True while the operator lets no new game start."""
        return self._connection.notices.closed

    def now(self) -> int:
        """The server's clock, to set against a `deadline` or a `claim_at`."""
        return self._connection.now()

    async def create(
        self,
        *,
        mode: Mode | None = None,
        starter: Starter | None = None,
        turn_seconds: int | None = None,
        bot: Level | None = None,
        listed: bool = False,
        opponent: str | None = None,
        turn_days: int | None = None,
    ) -> Room:
        """Make a room and take seat 0. A house `bot` starts at once; `listed` invites anyone.

        `opponent` challenges the friend, or the lobby's bot, with that `id`. If a challenge already
        stands between you, you get that room, with its own terms, and one of theirs is accepted.
        """
        request = requests.Create(
            mode=mode,
            starter=starter,
            turn_seconds=turn_seconds,
            bot=bot,
            listed=listed or None,
            key=secrets.token_urlsafe(12),
            opponent=opponent,
            turn_days=turn_days,
        )
        return await self._rooms.create(request)

    async def decline_challenge(self, code: str) -> None:
        """Refuse a challenge, or withdraw yours, without joining its room."""
        await self._ask(requests.Decline(room=code, offer="challenge"), frames.Frame)

    async def peek(self, code: str) -> Invitation:
        """What a code invites you to. It takes no seat."""
        reply = await self._ask(requests.Peek(room=code), frames.Invitation)
        return Invitation(**{one.name: getattr(reply, one.name) for one in fields(Invitation)})

    async def join(self, code: str) -> Room:
        """Take a room's free seat, or return to yours."""
        return await self._rooms.enter(requests.Join(room=code))

    async def watch(self, key: str) -> Room:
        """Follow the side of the player whose `watch_key` this is."""
        return await self._rooms.enter(requests.Watch(key=key))

    async def quick_match(
        self,
        *,
        mode: Mode | None = None,
        turn_seconds: int | None = None,
        bots: bool = False,
        house_bots: bool = False,
        on_delay: Callable[[float], None] | None = None,
    ) -> Room:
        """Wait for an opponent, or return to the game already paired. Cancel it to stop waiting.

        With `bots`, a declared bot will do. With `house_bots`, a declared bot that waits alone gets
        a house bot. `on_delay` is told the seconds for which repeated aborts hold the pairing back.
        """
        wish = requests.Queue(
            mode=mode, turn_seconds=turn_seconds, bots=bots or None, house_bots=house_bots or None
        )
        return await self._queue.pair(wish, on_delay)

    def lobby(self) -> AsyncGenerator[Lobby, None]:
        """The open tables, the queue's counts and the bots: now, and then whenever they change."""
        return self._lobby_feed.follow(
            lambda frame: Lobby(tables=frame.tables, pools=frame.pools, bots=frame.bots or ())
        )

    def games(self) -> AsyncGenerator[tuple[LiveGame, ...], None]:
        """Your unfinished games, newest first: now, and then whenever they change."""
        return self._games_feed.follow(lambda frame: frame.games)

    def challenges(self) -> AsyncGenerator[LiveGame, None]:
        """As a declared bot, be listed in the lobby while this runs, and get each challenge once.

        `join` accepts one, and `decline_challenge` refuses it.
        """
        return self._challenges.take()

    async def create_party(
        self,
        *,
        format: PartyFormat,
        rounds: int | None = None,
        minutes: int | None = None,
        mode: Mode | None = None,
        turn_seconds: int | None = None,
    ) -> Party:
        """Host a tournament. You are not one of its players unless you join it."""
        request = requests.CreateParty(
            format=format,
            rounds=rounds,
            minutes=minutes,
            mode=mode,
            turn_seconds=turn_seconds,
            key=secrets.token_urlsafe(12),
        )
        return await self._parties.enter(request)

    async def join_party(self, code: str) -> Party:
        """Play in a party, or return to it."""
        return await self._parties.enter(requests.JoinParty(party=code))

    async def follow_party(self, code: str) -> Party:
        """See a party without playing. This is also how its host returns to it."""
        return await self._parties.enter(requests.FollowParty(party=code))

    async def parties(self) -> tuple[PartySummary, ...]:
        """The parties that you host or play in, and your past ones, newest first."""
        return (await self._ask(requests.Parties(), frames.Parties)).parties

    async def party_results(self, key: str) -> PartyResults:
        """A finished party, by its `results_key`."""
        page = await self._ask(requests.PartyResults(key=key), frames.PartyResults)
        games = page.games
        while page.next is not None:
            page = await self._ask(
                requests.PartyResults(key=key, page=page.next), frames.PartyResults
            )
            games += page.games
        return PartyResults(
            format=page.format,
            mode=page.mode,
            ended=page.ended,
            standings=page.standings,
            games=games,
        )

    async def leaderboard(self, *, ladder: Ladder = "people") -> tuple[Ranked, ...]:
        """The best players, best first."""
        return (await self._ask(requests.Leaderboard(ladder=ladder), frames.Leaderboard)).players

    async def anchors(self) -> tuple[Anchor, ...]:
        """The house bots' fixed ratings on the bots' ladder, best first."""
        reply = await self._ask(requests.Leaderboard(ladder="bots"), frames.Leaderboard)
        return reply.anchors or ()

    async def history(self) -> AsyncGenerator[PastGame, None]:
        """Your finished games, newest first. Each page is fetched when it is reached."""
        before = None
        while True:
            page = await self._ask(requests.History(before=before), frames.History)
            for game in page.games:
                yield game
            if (before := page.next) is None:
                return

    async def replay(self, key: str) -> SavedGame:
        """A finished game, by a view's `replay_key` or a `key` from your history."""
        return (await self._ask(requests.Replay(key=key), frames.Replay)).game

    async def replay_seat(self, key: str) -> int | None:
        """The seat that you had in the game with this replay key. None if you did not play it."""
        return (await self._ask(requests.Replay(key=key), frames.Replay)).seat

    async def friends(self) -> Friends:
        """Your friends, the last that you played first, and whom you have blocked."""
        reply = await self._ask(requests.Friends(), frames.Friends)
        return Friends(friends=reply.friends, blocked=reply.blocked or ())

    async def unfriend(self, player: str) -> None:
        """Take the friend with this `id` off your list for good."""
        await self._ask(requests.Unfriend(player=player), frames.Ok)

    async def block(self, player: str) -> None:
        """Never be brought together with the player who has this `id` again."""
        await self._ask(requests.Block(player=player), frames.Ok)

    async def unblock(self, player: str) -> None:
        """Take your `block` back."""
        await self._ask(requests.Unblock(player=player), frames.Ok)

    async def subscribe(self, *, endpoint: str, p256dh: str, auth: str, language: str) -> None:
        """Ask for Web Push notifications, in place of this device's earlier subscription."""
        request = requests.Subscribe(endpoint=endpoint, p256dh=p256dh, auth=auth, language=language)
        await self._ask(request, frames.Ok)

    async def unsubscribe(self) -> None:
        """Stop notifications on this device."""
        await self._ask(requests.Unsubscribe(), frames.Ok)

    async def profile(self) -> frames.Player:
        """Bring `player` up to date, with every finished game counted."""
        return (await self._ask(requests.Profile(), frames.Profile)).player

    async def career(self) -> Career | None:
        """Your wins and losses, and your rank or what it still takes. An older server has none."""
        return (await self._ask(requests.Profile(), frames.Profile)).career

    async def rename(self, name: str) -> frames.Player:
        """Change your name. An empty one returns you to your generated name."""
        return (await self._ask(requests.Rename(name=name), frames.Profile)).player

    async def set_picture(self, picture: int | None) -> frames.Player:
        """Pick the character that shows beside your name, or None for no picture."""
        return (await self._ask(requests.SetPicture(picture=picture), frames.Profile)).player

    async def transfer(self) -> Transfer:
        """A code with which one other device, within minutes, becomes you as well."""
        offer = await self._ask(requests.Transfer(), frames.Transfer)
        return Transfer(code=offer.code, seconds=self._connection.seconds_until(offer.expires))

    async def new_card(self) -> str:
        """The code of a new player card, which replaces any earlier card."""
        return (await self._ask(requests.Card(), frames.Card)).code

    async def devices(self) -> tuple[Device, ...]:
        """The devices that can play as you."""
        return (await self._ask(requests.Devices(), frames.Devices)).devices

    async def sign_out(self, device: str) -> tuple[Device, ...]:
        """End the token of the device with this `id`, and give the devices that remain.

        If the device is this one, the client closes.
        """
        remaining = (await self._ask(requests.SignOut(device=device), frames.Devices)).devices
        if not any(one.current for one in remaining):
            await self._connection.close("this device has been signed out")
        return remaining

    async def forget(self) -> None:
        """Resign your games, delete yourself and your history, and close this client."""
        try:
            await self._ask(requests.Forget(), frames.Ok)
        except Refused as refused:
            # If the reply was lost, being unknown on the next link is the proof.
            if refused.code != Code.BAD_TOKEN:
                raise
        await self._connection.close("this player has been deleted")
