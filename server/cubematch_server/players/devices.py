"""A player's devices: adding one by a transfer code or a card, listing them, and signing out."""

import hmac
from contextlib import suppress
from typing import NamedTuple, Self

from msgspec.structs import replace

from cubematch_protocol import codes, frames, lobby
from cubematch_protocol.errors import Code, Refused
from cubematch_server.players import cards
from cubematch_server.players.news import MORE_NEWS, PlayerNews, SignedOut
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players, hashed, new_token
from cubematch_server.players.profiles import EMPTY, Card, Profile, Profiles, Visit
from cubematch_server.players.visible import visible_characters
from cubematch_server.rooms.codes import new_code
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.formats import Kind

TRANSFER = Kind("transfer", str)
"""By a transfer code's hash: its player's id."""

_MAX_DEVICES = 10
_LABEL_LENGTH = 40
_SAME_VISIT_MS = 60 * 60 * 1000


class Device(NamedTuple):
    """The device that a connection is from."""

    id: str = ""
    label: str | None = None

    @classmethod
    def of(cls, token: str, label: str | None) -> Self:
        shown = "".join(visible_characters(label or "")[:_LABEL_LENGTH])
        return cls(_device_id(hashed(token)), shown or None)


class Devices:
    def __init__(
        self, runtime: Runtime, players: Players, profiles: Profiles, player_news: PlayerNews
    ) -> None:
        self._transfer_ms = ms(runtime.settings.transfer_seconds)
        self._transfers = runtime.records(TRANSFER, keep_ms=lambda _: self._transfer_ms)
        self._clock = runtime.clock
        self._fleet = runtime.fleet
        self._players = players
        self._profiles = profiles
        self._player_news = player_news

    async def note_return(self, player: Player, device: Device) -> Profile:
        """Note a returning player's visit, which also renews their profile's life."""
        profile = await self._profiles.get(player.id)
        if profile is not EMPTY or len(player.tokens) > 1:
            with suppress(Unavailable):  # A store that is full must not keep them out.
                if self._visited(profile, player, device) is not profile:
                    return await self._note_visit(player, device)
        return profile

    async def require(self, player_id: str, device: Device) -> None:
        """Refuse a device that has been signed out, in case its connection missed the news."""
        if (player := await self._players.records.get(player_id)) and not player.deleted:
            _require(player, device)

    async def offer_transfer(self, player_id: str, device: Device) -> frames.Transfer:
        await self._note_visit(await self._players.get(player_id), device)
        code = new_code(codes.TRANSFER_LENGTH)
        await self._transfers.swap(hashed(code).hex(), None, player_id)
        return frames.Transfer(code=code, expires=self._clock.now() + self._transfer_ms)

    async def take_transfer(self, code: str) -> str:
        """Use up a transfer code, and give a new token for its player."""
        name = hashed(codes.tidy(code)).hex()
        offer = await self._transfers.read(name)
        if not (offer and (await self._transfers.swap(name, offer, None))[0]):
            raise Refused(Code.BAD_TOKEN, "That transfer code is wrong, used up or too old.")
        return await self._add(offer.value, await self._profiles.get(offer.value))

    async def make_card(self, player_id: str, device: Device) -> frames.Card:
        code = cards.new_card(player_id)
        card, player = Card(hashed(code), self._clock.now()), await self._players.get(player_id)

        def with_card(profile: Profile) -> Profile:
            profile = self._visited(profile, player, device)
            # A request that was held up must not replace the card that its repeat has made.
            overtaken = profile.card and profile.card.made > card.made
            return profile if overtaken else replace(profile, card=card)

        await self._profiles.change(player_id, with_card)
        return frames.Card(code=code)

    async def take_card(self, typed: str) -> str:
        """Give a new token for a card's player."""
        if player_id := cards.player_on(code := codes.tidy(typed)):
            profile = await self._profiles.get(player_id)
            if profile.card and hmac.compare_digest(profile.card.hash, hashed(code)):
                return await self._add(player_id, profile)
        raise Refused(Code.BAD_TOKEN, "That card is wrong, or has been replaced.")

    async def show(self, player_id: str, device: Device) -> frames.Devices:
        player = await self._players.get(player_id)
        return _listed(player, await self._note_visit(player, device), device)

    async def sign_out(self, player_id: str, device: Device, other: str) -> frames.Devices:
        def without(player: Player) -> Player:
            left = tuple(one for one in player.tokens if _device_id(one) != other)
            if left == player.tokens:
                return player
            _require(player, device)
            if not left:
                raise Refused(Code.LAST_DEVICE)
            return replace(player, tokens=left)

        self._fleet.require(MORE_NEWS)
        if other != device.id:
            await self.require(player_id, device)
        player = await self._players.change(player_id, without)
        # Told on a repeat too, since the first try may have stopped just short of this.
        await self._player_news.tell(player_id, SignedOut(other))
        profile = await self._profiles.change(player_id, lambda one: _pruned(one, player))
        return _listed(player, profile, device)

    async def _add(self, player_id: str, profile: Profile) -> str:
        """One device too many replaces the one that has gone unused for longest."""
        token = new_token(player_id)

        def last_seen(token_hash: bytes) -> int:
            visit = profile.visit_of(_device_id(token_hash))
            return visit.at if visit else 0

        def with_token(player: Player) -> Player:
            spare = min(player.tokens, key=last_seen) if player.tokens[_MAX_DEVICES - 1 :] else None
            kept = (one for one in player.tokens if one != spare)
            return replace(player, tokens=(*kept, hashed(token)))

        await self._players.change(player_id, with_token)
        return token

    async def _note_visit(self, player: Player, device: Device) -> Profile:
        return await self._profiles.change(
            player.id, lambda one: self._visited(one, player, device)
        )

    def _visited(self, profile: Profile, player: Player, device: Device) -> Profile:
        _require(player, device)
        last, now = profile.visit_of(device.id), self._clock.now()
        label = device.label or (last.label if last else None)
        if last and last.label == label and now - last.at < _SAME_VISIT_MS:
            return profile
        # By age and not by `player`, which may lack a device that has just been added.
        others = [one for one in profile.visits if one is not last][1 - _MAX_DEVICES :]
        return replace(profile, visits=(*others, Visit(device.id, label, now)))


def _device_id(token_hash: bytes) -> str:
    return token_hash[:6].hex()


def has_device(player: Player, device: str) -> bool:
    return device in map(_device_id, player.tokens)


def _require(player: Player, device: Device) -> None:
    if not has_device(player, device.id):
        raise Refused(Code.BAD_TOKEN, "This device has been signed out.")


def _pruned(profile: Profile, player: Player) -> Profile:
    left = tuple(one for one in profile.visits if one.device in map(_device_id, player.tokens))
    return profile if left == profile.visits else replace(profile, visits=left)


def _listed(player: Player, profile: Profile, asker: Device) -> frames.Devices:
    def shown(device: str) -> lobby.Device:
        visit = profile.visit_of(device)
        label, seen = (visit.label, visit.at) if visit else (None, None)
        return lobby.Device(id=device, label=label, seen=seen, current=device == asker.id)

    return frames.Devices(devices=tuple(map(shown, map(_device_id, player.tokens))))
