"""Who you are on each server, and the seals that you were given, kept between runs."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec
import platformdirs
from rich.text import Text

from cubematch_client._seals import SealedRound
from cubematch_client._terminal.text import phrase

ROOMS_KEPT = 20


class Identity(msgspec.Struct):
    token: str
    seals: dict[str, dict[str, int]] = {}
    """By room, each seal with a ply of its round. Oldest first."""
    rounds: dict[str, int] = {}
    """By seal, its round's number. Release 0.1.0 sets a file aside if `seals` has another shape."""


class _File(msgspec.Struct):
    servers: dict[str, Identity]


class Profile:
    """One server's entry in the profile file. Trouble with the file never stops a game."""

    def __init__(self, server: str, warn: Callable[[Text], None]) -> None:
        usual = platformdirs.user_config_path("cubematch", appauthor=False) / "profile.json"
        self._path = Path(os.environ.get("CUBEMATCH_PROFILE") or usual).expanduser()
        self._server = server
        self._warn = warn
        self._usable = True

    def token(self) -> str | None:
        identity = self._read().get(self._server)
        return identity.token if identity else None

    def keep_token(self, token: str) -> None:
        servers = self._read()
        if self._server not in servers or servers[self._server].token != token:
            self._write(servers | {self._server: Identity(token)})

    def forget(self) -> None:
        servers = self._read()
        if servers.pop(self._server, None):
            self._write(servers)

    def seals(self, room: str) -> list[SealedRound]:
        if not (identity := self._read().get(self._server)):
            return []
        plies = identity.seals.get(room, {})
        return [SealedRound(seal, ply, identity.rounds.get(seal)) for seal, ply in plies.items()]

    def keep_seal(self, room: str, sealed: SealedRound) -> None:
        servers = self._read()
        if not (identity := servers.get(self._server)):
            return
        identity.seals.setdefault(room, {})[sealed.seal] = sealed.ply
        if sealed.number is not None:
            identity.rounds[sealed.seal] = sealed.number
        identity.seals = dict([*identity.seals.items()][-ROOMS_KEPT:])
        kept = {seal for plies in identity.seals.values() for seal in plies}
        identity.rounds = {seal: number for seal, number in identity.rounds.items() if seal in kept}
        self._write(servers)

    def _read(self) -> dict[str, Identity]:
        """Read afresh each time, since another terminal may have written meanwhile."""
        if not self._usable:
            return {}
        try:
            data = self._path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            try:
                return msgspec.json.decode(data, type=_File).servers if data.strip() else {}
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                self._set_aside()
        except FileNotFoundError:
            pass
        except OSError as error:
            self._give_up(error)
        return {}

    def _set_aside(self) -> None:
        kept = self._path
        while kept.exists():
            kept = kept.with_name(f"{kept.name}.damaged")
        self._path.rename(kept)
        self._warn(phrase("profile_damaged", path=self._path, kept=kept.name))

    def _write(self, servers: dict[str, Identity]) -> None:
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
                    file.write(msgspec.json.format(msgspec.json.encode(_File(servers))) + b"\n")
                Path(draft).replace(path)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self._usable = False
        self._warn(phrase("profile_unusable", path=self._path, message=error.strerror))
