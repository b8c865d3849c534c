"""Who you are on each server, and the seals that you were given, kept between runs."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec
import platformdirs
from rich.text import Text

from cubematch_client._seals import SealedRound
from cubematch_client._terminal.wording.text import file_error, phrase

ROOMS_KEPT = 20


class Identity(msgspec.Struct):
    token: str
    seals: dict[str, dict[str, int]] = {}
    """By room, each seal with a ply of its round. Oldest first."""
    rounds: dict[str, int] = {}
    """By seal, its round's number. Release 0.1.0 sets a file aside if `seals` has another shape."""


class Spare(msgspec.Struct):
    """A token that this terminal has used, and has not thrown away."""

    token: str
    refused: bool = False
    """Whether it was put aside because the server didn't know it."""


class _File(msgspec.Struct, omit_defaults=True):
    servers: dict[str, Identity]
    spares: dict[str, list[Spare]] = {}
    """By server, newest first. Not in `servers`, where release 0.1.0 demands a present token."""


class Profile:
    """One server's entry in the profile file. Trouble with the file never stops a game."""

    def __init__(self, server: str, warn: Callable[[Text], None]) -> None:
        usual = platformdirs.user_config_path("cubematch", appauthor=False) / "profile.json"
        self._path = Path(os.environ.get("CUBEMATCH_PROFILE") or usual).expanduser()
        self._server = server
        self._warn = warn
        self._usable = True

    def token(self) -> str | None:
        identity = self._read().servers.get(self._server)
        return identity.token if identity else None

    def spares(self) -> list[Spare]:
        return self._read().spares.get(self._server, [])

    def keep_token(self, token: str, *, old_refused: bool = False) -> None:
        """Use this token from now on. The one that it replaces becomes a spare."""
        file = self._read()
        identity = file.servers.setdefault(self._server, Identity(token))
        spares = [Spare(identity.token, old_refused), *file.spares.pop(self._server, [])]
        if spares := [spare for spare in spares if spare.token != token]:
            file.spares[self._server] = spares
        identity.token = token
        self._write(file)

    def note_known(self, token: str) -> None:
        """The server has accepted this spare, so it needs no more trying."""
        file = self._read()
        for spare in file.spares.get(self._server, []):
            spare.refused &= spare.token != token
        self._write(file)

    def forget(self) -> None:
        """Drop the present token and its seals, and keep the spares."""
        file = self._read()
        if file.servers.pop(self._server, None):
            self._write(file)

    def seals(self, room: str) -> list[SealedRound]:
        if not (identity := self._read().servers.get(self._server)):
            return []
        plies = identity.seals.get(room, {})
        return [SealedRound(seal, ply, identity.rounds.get(seal)) for seal, ply in plies.items()]

    def keep_seal(self, room: str, sealed: SealedRound) -> None:
        file = self._read()
        if not (identity := file.servers.get(self._server)):
            return
        identity.seals.setdefault(room, {})[sealed.seal] = sealed.ply
        if sealed.number is not None:
            identity.rounds[sealed.seal] = sealed.number
        identity.seals = dict([*identity.seals.items()][-ROOMS_KEPT:])
        kept = {seal for plies in identity.seals.values() for seal in plies}
        identity.rounds = {seal: number for seal, number in identity.rounds.items() if seal in kept}
        self._write(file)

    def _read(self) -> _File:
        """Read afresh each time, since another terminal may have written meanwhile."""
        if not self._usable:
            return _File({})
        try:
            data = self._path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            try:
                return msgspec.json.decode(data, type=_File) if data.strip() else _File({})
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                self._set_aside()
        except FileNotFoundError:
            pass
        except OSError as error:
            self._give_up(error)
        return _File({})

    def _set_aside(self) -> None:
        kept = self._path
        while kept.exists():
            kept = kept.with_name(f"{kept.name}.damaged")
        self._path.rename(kept)
        self._warn(phrase("profile_damaged", path=self._path, kept=kept.name))

    def _write(self, contents: _File) -> None:
        # A device such as /dev/null means "remember nothing", and must not be replaced.
        if not self._usable or (self._path.exists() and not self._path.is_file()):
            return
        path = self._path.resolve()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # mkstemp gives mode 600, and the rename means that a crash can't leave half a file.
            handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(msgspec.json.format(msgspec.json.encode(contents)) + b"\n")
                Path(draft).replace(path)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self._usable = False
        self._warn(phrase("profile_unusable", path=self._path, message=file_error(error)))
