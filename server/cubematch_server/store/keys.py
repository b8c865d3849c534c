"""The names of keys and channels. Stored data depends on these, so they never change."""

from binascii import crc32

SHARDS = 32
"""A shard's keys share a hash tag, so that on a Cluster one script can write any of them."""

PREFIX = tuple(f"cm:{{{shard}}}:" for shard in range(SHARDS))

DUE = tuple(f"{prefix}due" for prefix in PREFIX)
"""By shard: a sorted set of record keys, scored by when each record's job must next run."""

MARK = tuple(f"{prefix}mark" for prefix in PREFIX)
"""By shard: something to write, for `WAIT` to wait for."""

NODES = f"{PREFIX[0]}nodes"
"""A hash of every node's lease."""

CLOCK = f"{PREFIX[0]}clock"
"""The fleet's time at the latest beat, and its lead over the store's."""

EVERY_NODE = "all"
"""In place of a node's id: the channel that every node hears."""


def shard_of(name: str) -> int:
    return crc32(name.encode()) % SHARDS


def record(shard: int, kind: str, name: str) -> str:
    return f"{PREFIX[shard]}{kind}:{name}"


def kind_and_name(key: bytes) -> tuple[str, str]:
    _, _, kind, name = key.decode().split(":", 3)
    return kind, name


def channel(node: str) -> str:
    return f"cm:node:{node}"


def topic_channel(topic: str, name: str) -> str:
    return f"cm:topic:{topic}:{name}"


def on_shard(shard: int, channel: str) -> str:
    """A channel's twin on a Cluster, whose messages reach only that shard's master and replicas."""
    return PREFIX[shard] + channel.removeprefix("cm:")


def plain(channel: str) -> str:
    """The reverse of `on_shard`. A plain channel stays as it is."""
    return "cm:" + channel.partition("}:")[2] if channel.startswith("cm:{") else channel
