"""Binds a port, and serves an application on it."""

import asyncio
import errno
import ipaddress
import socket
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import Any

from aiohttp import web
from aiohttp.abc import AbstractAccessLogger

from postern.edges.middleware import Handler
from postern.edges.sockets import ClientSocket, Sockets
from postern.settings import StartError

# 512 clients may connect at the same moment.
BACKLOG = 2048
SHUTDOWN_SECONDS = 2
MAX_HEADERS = 64
# For the next request's headers to arrive whole. A request being answered, such as an event
# stream, is not timed. Over two minutes, so that a reverse proxy closes its idle links first.
IDLE_SECONDS = 130
# Left to itself, the kernel would hold megabytes for each client that does not read.
SEND_BUFFER_BYTES = 128 << 10

DIRECT_POST: web.AppKey[tuple[str, Handler]] = web.AppKey("direct_post")
"""The path and handler of an application's busiest route, which must need no middleware."""


def bind(host: str, port: int, host_setting: str, port_setting: str) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(
            address, family=family, backlog=BACKLOG, dualstack_ipv6=address[0] == "::"
        )
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        raise StartError(
            f"{port_setting}: port {port} is in use", "stop what holds it or choose another"
        )
    if code == errno.EACCES:
        raise StartError(
            f"{port_setting}: this user may not open port {port}", "choose one above 1023"
        )
    raise StartError(f"{host_setting}: {host!r} is no address of this machine", "try 127.0.0.1")


def origin_of(listener: socket.socket) -> str:
    """Returns the address that a program on this machine can use."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def serving(
    app: web.Application, listener: socket.socket, sockets: Sockets, refused: Counter[int]
) -> AsyncIterator[asyncio.Server]:
    """Serves, and counts in `refused` the answers of each status from 400 up.

    Closing the server stops listening; leaving the block closes clients' sockets.
    """

    class RefusalCounter(AbstractAccessLogger):
        """Replaces the access log: the ledger is that, and URLs can hold other people's text."""

        def log(self, request: web.BaseRequest, response: web.StreamResponse, time: float) -> None:
            if response.status >= 400:
                refused[response.status] += 1

    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    runner = web.AppRunner(
        app,
        access_log_class=RefusalCounter,
        max_headers=MAX_HEADERS,
        shutdown_timeout=SHUTDOWN_SECONDS,
        keepalive_timeout=IDLE_SECONDS,
    )
    await runner.setup()
    try:
        new_handler = runner.server
        assert new_handler is not None
        if DIRECT_POST in app:
            routed = new_handler.request_handler
            new_handler.request_handler = partial(_direct_or_routed, *app[DIRECT_POST], routed)
        server = await asyncio.get_running_loop().create_server(
            lambda: ClientSocket(sockets, new_handler()), sock=listener, backlog=BACKLOG
        )
        with closing(server):
            yield server
    finally:
        await runner.cleanup()


def _direct_or_routed(
    path: str, direct: Handler, routed: Handler, request: Any
) -> Awaitable[web.StreamResponse]:
    """Passes by the router and the response hooks where they have nothing to do, to save CPU.

    The router answers `Expect`, and a hook answers `Origin`.
    """
    is_plain = "Expect" not in request.headers and "Origin" not in request.headers
    is_direct = is_plain and request.method == "POST" and request.path == path
    return direct(request) if is_direct else routed(request)
