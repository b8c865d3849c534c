"""Play Cubematch from Python. A `Client` reconnects, resumes and retries by itself.

The names in `__all__`, and their members that have no leading underscore, are the whole public
Python interface. Import them from here: the modules that define them are private.
"""

from cubematch_client._client import Client
from cubematch_client._errors import BadAddress, Closed, OfferEnded, Unreachable
from cubematch_client._lobby import Lobby
from cubematch_client._party import Party, PartyView
from cubematch_client._replays import decode_replay, encode_replay
from cubematch_client._replies import Friends, Invitation, PartyResults, Transfer
from cubematch_client._room import Room
from cubematch_protocol.board import HOLES, LINES, LINES_THROUGH, MIRROR
from cubematch_protocol.bot import Bot, Move, legal_moves
from cubematch_protocol.codec import ProtocolError
from cubematch_protocol.errors import Code, CubematchError, Refused
from cubematch_protocol.fields import Ladder, Level, Mode, PartyFormat, ReactionName, Starter
from cubematch_protocol.frames import Player
from cubematch_protocol.lobby import (
    Anchor,
    BlockedPlayer,
    Career,
    Device,
    Friend,
    LiveGame,
    OnlineBot,
    Opponent,
    PastGame,
    Pool,
    Ranked,
    Table,
)
from cubematch_protocol.party import PartyGame, PartyGameResult, PartySummary, Standing
from cubematch_protocol.replay import Outcome, Participant, SavedGame, SavedRound
from cubematch_protocol.replay_check import BadReplay
from cubematch_protocol.view import EndedOffer, Phase, Reason, RecordedPush, Result, Seated, View

__all__ = [
    "HOLES",
    "LINES",
    "LINES_THROUGH",
    "MIRROR",
    "Anchor",
    "BadAddress",
    "BadReplay",
    "BlockedPlayer",
    "Bot",
    "Career",
    "Client",
    "Closed",
    "Code",
    "CubematchError",
    "Device",
    "EndedOffer",
    "Friend",
    "Friends",
    "Invitation",
    "Ladder",
    "Level",
    "LiveGame",
    "Lobby",
    "Mode",
    "Move",
    "OfferEnded",
    "OnlineBot",
    "Opponent",
    "Outcome",
    "Participant",
    "Party",
    "PartyFormat",
    "PartyGame",
    "PartyGameResult",
    "PartyResults",
    "PartySummary",
    "PartyView",
    "PastGame",
    "Phase",
    "Player",
    "Pool",
    "ProtocolError",
    "Ranked",
    "ReactionName",
    "Reason",
    "RecordedPush",
    "Refused",
    "Result",
    "Room",
    "SavedGame",
    "SavedRound",
    "Seated",
    "Standing",
    "Starter",
    "Table",
    "Transfer",
    "Unreachable",
    "View",
    "decode_replay",
    "encode_replay",
    "legal_moves",
]
