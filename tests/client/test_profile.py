import json

import pytest

from cubematch_client._seals import SealedRound
from cubematch_client._terminal.profile import ROOMS_KEPT, Profile, Spare


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMATCH_PROFILE", str(tmp_path / "profile.json"))
    return tmp_path / "profile.json"


def test_each_server_has_its_own_token_in_a_private_file(path):
    for server in "ab":
        Profile(server, pytest.fail).keep_token(f"token {server}")
    tokens = [Profile(server, pytest.fail).token() for server in "abc"]
    assert tokens == ["token a", "token b", None]
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_latest_rooms_seals_outlive_the_run_in_their_order(path):
    profile = Profile("a", pytest.fail)
    profile.keep_token("token")
    for room in range(ROOMS_KEPT + 1):
        profile.keep_seal(f"room {room}", SealedRound(f"z{room}", 0))
        profile.keep_seal(f"room {room}", SealedRound(f"a{room}", 9, 1))
    later = Profile("a", pytest.fail)
    assert later.seals("room 0") == []
    assert later.seals("room 1") == [SealedRound("z1", 0), SealedRound("a1", 9, 1)]
    assert "a0" not in path.read_text()


def test_seals_keep_the_shape_that_the_first_release_writes_and_reads(path):
    path.write_text(json.dumps({"servers": {"a": {"token": "t", "seals": {"ROOM": {"z": 0}}}}}))
    profile = Profile("a", pytest.fail)
    profile.keep_seal("ROOM", SealedRound("a", 9, 1))
    assert profile.seals("ROOM") == [SealedRound("z", 0), SealedRound("a", 9, 1)]
    assert json.loads(path.read_text())["servers"]["a"]["seals"] == {"ROOM": {"z": 0, "a": 9}}


@pytest.mark.parametrize("damage", [b'{"servers": {"a": {"tok', b"\xff\xfe", b"[]", b"[" * 5000])
def test_a_damaged_file_is_named_and_kept(path, damage):
    path.write_bytes(damage)
    warnings = []
    profile = Profile("a", warnings.append)
    assert profile.token() is None
    profile.keep_token("new")
    assert profile.token() == "new"
    assert path.with_name("profile.json.damaged").read_bytes() == damage
    assert [str(path) in warning.plain for warning in warnings] == [True]


def test_a_file_that_cannot_be_used_costs_one_warning(path):
    path.mkdir()
    warnings = []
    profile = Profile("a", warnings.append)
    profile.keep_token("token")
    profile.keep_seal("ROOM", SealedRound("seal", 0))
    assert (profile.token(), profile.seals("ROOM")) == (None, [])
    assert ["won't be remembered" in warning.plain for warning in warnings] == [True]


def test_a_replaced_token_is_a_spare_and_deleting_keeps_the_spares(path):
    profile = Profile("a", pytest.fail)
    profile.keep_token("first")
    profile.keep_token("second", old_refused=True)
    profile.keep_token("third")
    assert profile.spares() == [Spare("second"), Spare("first", refused=True)]
    profile.keep_token("first")
    profile.forget()
    assert (profile.token(), profile.spares()) == (None, [Spare("third"), Spare("second")])
    assert json.loads(path.read_text())["servers"] == {}
