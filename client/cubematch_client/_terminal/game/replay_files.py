"""Reading and writing replay files."""

from pathlib import Path

from cubematch_client import SavedGame
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import file_error, phrase
from cubematch_protocol import replay_file


def read(path: Path) -> SavedGame:
    try:
        with path.open("rb") as file:
            return replay_file.decode(file.read(replay_file.MAX_BYTES + 1))
    except OSError as error:
        raise Failed(phrase("replay.unread", path=path, message=file_error(error))) from None


def save(session: Session, game: SavedGame, path: Path) -> None:
    """Write a replay file, but never over another."""
    data = replay_file.encode(game)
    try:
        if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
            with path.open("xb") as file:
                file.write(data)
    except OSError as error:
        raise Failed(phrase("replay.unsaved", path=path, message=file_error(error))) from None
    session.screen.say("replay.saved", path=path)
