"""A stand-in for a browser's push service, on loopback. It checks and decrypts what it gets.

It follows RFC 8291 and RFC 8292 by itself, and shares no code with the server's library.
"""

import asyncio
import json
import os
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.processes import PATIENCE

CURVE = ec.SECP256R1()


def text(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def data(text):
    return urlsafe_b64decode(text + "==")


class Post(NamedTuple):
    message: dict
    topic: str
    signer: str
    claims: dict


class Phone:
    """One subscription. `answers` are the statuses for its next posts, or events to wait for."""

    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(CURVE), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.fields = {"endpoint": endpoint, "p256dh": text(self._point), "auth": text(self._auth)}
        self.answers = []
        self.posts = asyncio.Queue()

    async def next(self):
        return await asyncio.wait_for(self.posts.get(), PATIENCE)

    def decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(
            ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender)
        )
        secret = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(
            shared
        )
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(
            AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")
        )


class PushService:
    def __init__(self):
        self.port = 0
        self.phones = {}
        self.strays = []
        """The paths of requests that are for no subscription, such as a followed redirect."""

    def phone(self):
        path = f"/to/{len(self.phones)}"
        self.phones[path] = Phone(f"http://127.0.0.1:{self.port}{path}")
        return self.phones[path]

    async def subscribe(self, wire, language="en"):
        """Subscribe a wire's device, and give its phone."""
        phone = self.phone()
        assert (await wire.ask("subscribe", language=language, **phone.fields))["type"] == "ok"
        return phone

    async def handle(self, request):
        if (phone := self.phones.get(request.path)) is None:
            self.strays.append(request.path)
            return web.Response(status=404)
        assert request.headers["Content-Encoding"] == "aes128gcm"
        assert int(request.headers["TTL"]) > 0
        signer, claims = _verified(request.headers["Authorization"])
        assert claims["aud"] == f"http://127.0.0.1:{self.port}"
        assert 0 < claims["exp"] - time.time() <= 24 * 60 * 60
        answer = phone.answers.pop(0) if phone.answers else 201
        message = phone.decrypt(await request.read())
        phone.posts.put_nowait(Post(message, request.headers["Topic"], signer, claims))
        if isinstance(answer, asyncio.Event):
            await answer.wait()
            answer = 201
        return web.Response(status=answer, headers={"Location": "/elsewhere"})


def _verified(authorization):
    parts = dict(
        part.strip().split("=") for part in authorization.removeprefix("vapid ").split(",")
    )
    signed, _, signature = parts["t"].rpartition(".")
    r, s = int.from_bytes(data(signature)[:32]), int.from_bytes(data(signature)[32:])
    key = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, data(parts["k"]))
    key.verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
    return parts["k"], json.loads(data(signed.split(".")[1]))


@asynccontextmanager
async def push_service(port=0):
    service = PushService()
    runner = web.ServerRunner(web.Server(service.handle), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    service.port = runner.addresses[0][1]
    try:
        yield service
    finally:
        await runner.cleanup()
