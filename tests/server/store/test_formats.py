"""A kind whose format has been raised twice: a field was added, and then the shape changed."""

import pytest
from msgspec import Struct, msgpack

from cubematch_protocol.errors import Refused
from cubematch_server.store import keys
from cubematch_server.store.formats import Kind, OlderFormat, Unreadable, before_field
from tests.support.stores import HOUR, runtime_on


class Pet1(Struct, array_like=True):
    name: str


class Pet2(Struct, array_like=True):
    name: str
    trick: str | None = None


class Pet3(Struct, array_like=True):
    tricks: list[str]
    name: str


FIRST = before_field(Pet2, "trick")
SECOND = OlderFormat(
    Pet2,
    lambda old: Pet3([old.trick] if old.trick else [], old.name),
    lambda new: None if new.tricks[1:] else Pet2(new.name, *new.tricks),
)
RELEASES = Kind("pet", Pet1), Kind("pet", Pet2, [FIRST]), Kind("pet", Pet3, [FIRST, SECOND])


@pytest.fixture
def node_of(store):
    """Start a node of a release, and give it with its records."""

    async def start(release):
        runtime = runtime_on(store, RELEASES[release - 1].abilities())
        await runtime.leases.beat()
        return runtime, runtime.records(RELEASES[release - 1], keep_ms=lambda _: HOUR)

    return start


async def test_an_old_record_opens_and_is_rewritten_in_the_newest_format(node_of):
    old, old_pets = await node_of(1)
    await old_pets.swap("rex", None, Pet1("Rex"))
    await old.leases.give_up()
    _, pets = await node_of(3)

    seen = await pets.read("rex")
    assert (seen.head[0], seen.value) == (1, Pet3([], "Rex"))
    done, written = await pets.swap("rex", seen, Pet3(["sit", "beg"], "Rex"))

    assert (done, written.head[0], await pets.read("rex")) == (True, 3, written)
    with pytest.raises(Unreadable, match="newer format"):
        await old_pets.get("rex")


@pytest.mark.parametrize(
    ("oldest", "carried", "as_read", "too_new"),
    [(1, [], Pet1("Rex"), ["sit"]), (2, ["sit"], Pet2("Rex", "sit"), ["sit", "beg"])],
)
async def test_nothing_is_written_that_a_live_node_cannot_carry(
    node_of, oldest, carried, as_read, too_new
):
    _, old_pets = await node_of(oldest)
    _, pets = await node_of(3)

    _, written = await pets.swap("rex", None, Pet3(carried, "Rex"))
    with pytest.raises(Refused) as refusal:
        await pets.swap("rex", written, Pet3(too_new, "Rex"))

    assert (written.head[0], refusal.value.code) == (oldest, "not_yet")
    assert await old_pets.get("rex") == as_read


async def test_a_value_that_this_release_does_not_know_is_left_alone(store, node_of):
    _, pets = await node_of(1)
    shard = keys.shard_of("rex")
    await store.call(shard, "SET", keys.record(shard, "pet", "rex"), b"\x01" + bytes(16) + b"\x07")
    with pytest.raises(Unreadable, match="upgrade this node"):
        await pets.swap("rex", None, Pet1("Rex"))


def test_fields_that_were_added_one_by_one_need_no_functions_of_their_own():
    class Pet(Struct, array_like=True):
        name: str
        trick: str | None = None
        age: int = 0

    kind = Kind("pet", Pet, [before_field(Pet, "trick"), before_field(Pet, "age")])
    for number, pet in enumerate([Pet("Rex"), Pet("Rex", "sit"), Pet("Rex", None, 3)], 1):
        written = kind.encode(pet, {f"pet/{number}"}.__contains__)
        assert (written[0], len(msgpack.decode(written[1]))) == (number, number)
        assert kind.decode(*written) == pet
    with pytest.raises(Refused):
        kind.encode(Pet("Rex", None, 3), {"pet/2"}.__contains__)
