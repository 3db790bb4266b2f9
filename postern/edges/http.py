"""Reads the key, checks the Host and Origin, and reads a bounded body, for both ports."""

import asyncio
import ipaddress
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import urlsplit

from aiohttp import StreamReader, web

from postern.core.errors import BadArguments
from postern.core.json_input import MAX_BODY_BYTES
from postern.core.shares import Shares

BODY_SECONDS = 30
MAX_ARRIVING_BYTES = 16 * MAX_BODY_BYTES
_SMALL_BODY_BYTES = 16 << 10
REQUEST_ID_HEADER = "X-Request-Id"


class BodyTooLarge(BadArguments):
    def __init__(self, limit: int = MAX_BODY_BYTES) -> None:
        super().__init__(f"the request body is over {limit >> 20} MiB; send less")


class BodyIncomplete(BadArguments):
    def __init__(self) -> None:
        super().__init__(f"the request body did not arrive whole within {BODY_SECONDS} s")


class TooManyBodies(BadArguments):
    def __init__(self) -> None:
        super().__init__(
            "too many request bodies are half sent or waiting; send this one again, all at once"
        )


class _PartialBodies:
    """Holds half-sent bodies. Past the limit it drops the largest, so small ones still get in."""

    def __init__(self) -> None:
        self._bodies: dict[asyncio.Timeout, bytearray] = {}
        self._bytes = 0
        self._held = Shares(MAX_ARRIVING_BYTES, MAX_BODY_BYTES)

    async def read(self, content: StreamReader) -> bytes:
        timer = asyncio.timeout(BODY_SECONDS)
        self._bodies[timer] = bytearray()
        try:
            async with timer:
                while not content.at_eof():
                    self._add(timer, await content.readany())
                if timer not in self._bodies:
                    raise TooManyBodies
                return bytes(self._bodies[timer])
        except TimeoutError:
            raise (BodyIncomplete if timer in self._bodies else TooManyBodies) from None
        finally:
            self._drop(timer)

    def hold(self, request: web.BaseRequest, size: int) -> None:
        """Counts a large body against its sender until its request ends.

        It stays in memory that long, and a slow query prolongs it.
        """
        sender, task = request.headers.get("Authorization", ""), asyncio.current_task()
        if not self._held.has_room(sender, size):
            raise TooManyBodies

        def release(_: object) -> None:
            self._held.give_back(sender, size)
            request.pop(_BODY, None)  # aiohttp keeps the request until its socket's next one.

        assert task is not None
        self._held.take(sender, size)
        task.add_done_callback(release)

    def _add(self, timer: asyncio.Timeout, chunk: bytes) -> None:
        if timer not in self._bodies:
            raise TooManyBodies
        if len(self._bodies[timer]) + len(chunk) > MAX_BODY_BYTES:
            raise BodyTooLarge
        self._bodies[timer] += chunk
        self._bytes += len(chunk)
        while self._bytes > MAX_ARRIVING_BYTES:
            largest = max(self._bodies, key=lambda each: len(self._bodies[each]))
            self._drop(largest)
            if not largest.expired():
                largest.reschedule(0)

    def _drop(self, timer: asyncio.Timeout) -> None:
        self._bytes -= len(self._bodies.pop(timer, b""))


# One for both ports, since what it guards is the process's memory.
_partial_bodies = _PartialBodies()
_BODY = web.RequestKey("arrived_body", bytes)


def bearer_key(request: web.BaseRequest) -> str | None:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return (key.strip() or None) if scheme.lower() == "bearer" else None


async def read_body(request: web.BaseRequest) -> bytes:
    """Gives the request's body, however often it is asked for."""
    if _BODY not in request:
        request[_BODY] = await receive_body(request)
    return request[_BODY]


async def receive_body(request: web.BaseRequest) -> bytes:
    """Takes the body from the socket, which can be done once."""
    try:
        if request.content.is_eof():  # The usual case, which needs no timer.
            body = request.content.read_nowait()
        elif (request.content_length or 0) > MAX_BODY_BYTES:
            raise BodyTooLarge
        else:
            body = await _partial_bodies.read(request.content)
    except (ConnectionError, web.RequestPayloadError):
        raise BodyIncomplete from None
    if len(body) > MAX_BODY_BYTES:
        raise BodyTooLarge
    if len(body) > _SMALL_BODY_BYTES:
        _partial_bodies.hold(request, len(body))
    return body


class HostPolicy:
    """Keeps out web pages, which can reach a home network through the owner's browser."""

    def __init__(self, setting: str, names: Collection[str], *, has_pages: bool = False) -> None:
        self._has_pages = has_pages
        self._setting = setting
        self._names = frozenset(names) | {"localhost"}
        self._cached_check = lru_cache(maxsize=64)(self._check)

    def refusal_of(self, request: web.BaseRequest) -> str | None:
        return self._cached_check(request.headers.get("Host"), request.headers.get("Origin"))

    def _check(self, host: str | None, origin: str | None) -> str | None:
        if host is not None:
            name = _host_name(f"//{host}")
            # DNS rebinding needs a name, so any address is safe here. As an Origin it is not.
            if name not in self._names and _address(name) is None:
                return f"this Host is not accepted; add its name to {self._setting}"
        # Our own pages post from whichever accepted Host the owner opened them at.
        if origin is not None and not (self._has_pages and origin.partition("://")[2] == host):
            name = _host_name(origin)
            address = _address(name)
            if name not in self._names and not (address and address.is_loopback):
                return f"this Origin is not accepted; add its host name to {self._setting}"
        return None


def _host_name(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return "" if "@" in parts.netloc else (parts.hostname or "").rstrip(".")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
