"""Every key of a Redis as plain JSON, with none of the server's code in between."""

from base64 import b64decode, b64encode


def read_keys(client):
    for key in sorted(client.scan_iter()):
        match kind := client.type(key).decode():
            case "string":
                value = b64encode(client.get(key)).decode()
            case "zset":
                members = client.zrange(key, 0, -1, withscores=True)
                value = {member.decode(): int(score) for member, score in members}
            case "hash":
                fields = client.hgetall(key).items()
                value = {name.decode(): data.decode("latin-1") for name, data in fields}
            case _:
                raise AssertionError(f"Teach this file to copy a {kind}.")
        yield {"key": key.decode(), "keep_ms": client.pttl(key), kind: value}


def put_keys(client, keys):
    for key in keys:
        match key:
            case {"string": value}:
                client.set(key["key"], b64decode(value))
            case {"zset": members}:
                client.zadd(key["key"], members)
            case {"hash": fields}:
                data = {name: text.encode("latin-1") for name, text in fields.items()}
                client.hset(key["key"], mapping=data)
        if key["keep_ms"] > 0:
            client.pexpire(key["key"], key["keep_ms"])
