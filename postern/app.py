"""Starting a gateway in order, and stopping it in reverse."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from urllib.parse import urlsplit

from aiohttp import web

from actors.clock import Clock, watching_lag
from actors.supervisor import RemoveChild
from postern.console import add_console
from postern.console.pages.agents import AgentPages
from postern.console.pages.alerts import AlertPages
from postern.console.pages.approvals import ApprovalLinkPage, ApprovalPages
from postern.console.pages.data import DataPages
from postern.console.pages.ledger import LedgerPages
from postern.console.pages.limits import LimitPages
from postern.console.pages.overview import OverviewPages
from postern.console.pages.rules import RulePages
from postern.console.pages.sources import SourceListPages
from postern.console.pages.sources.connecting import ConnectingPages
from postern.console.pages.sources.connection import ConnectionPages
from postern.console.pages.sources.importing import ImportPages
from postern.console.pages.system import SystemPages
from postern.console.sign_in import SignInPages
from postern.core.json_input import MAX_BODY_BYTES
from postern.core.refusals import RefusalLog
from postern.datadir import Address, DataDir, write_private
from postern.edges.admin import add_admin_routes
from postern.edges.admin.alerts import AlertRoutes
from postern.edges.admin.approvals import ApprovalRoutes
from postern.edges.admin.keys import KeyRoutes
from postern.edges.admin.ledger import LedgerRoutes
from postern.edges.admin.records import RecordRoutes
from postern.edges.admin.rules import RuleRoutes
from postern.edges.admin.sources import SourceRoutes
from postern.edges.admin.system import SystemRoutes
from postern.edges.bridge import Bridge, challenge
from postern.edges.bridge.rate_limiter import RateLimiter
from postern.edges.cors import Cors
from postern.edges.http import HostPolicy, bearer_key
from postern.edges.listener import bind, origin_of, serving
from postern.edges.mcp.authenticator import Authenticator
from postern.edges.mcp.port import AgentPort
from postern.edges.metrics import Counters, Metrics
from postern.edges.middleware import Handler, add_headers, guard, json_response
from postern.edges.mirror import Mirror
from postern.edges.sockets import OWNER, Sockets
from postern.edges.uploads import INGEST_PATH, ingest
from postern.gateway import Gateway
from postern.providers.registry import CONNECTORS
from postern.settings import Settings
from postern.store.oauth_clients import RegisteredClients
from postern.store.retention import keep_pruning
from postern.sync.connector import Connector


@asynccontextmanager
async def running(
    settings: Settings,
    folder: DataDir,
    clock: Clock,
    connectors: Mapping[str, Connector] = CONNECTORS,
    before_serving: Callable[[Gateway], Awaitable[None]] | None = None,
) -> AsyncIterator[Gateway]:
    """Serves on both ports. The caller holds the folder's lock."""
    async with AsyncExitStack() as stack:
        console_socket, agent_socket = _bind_ports(settings, stack)
        agent_origin = None if agent_socket is None else origin_of(agent_socket)
        mcp_url = agent_origin and f"{settings.public_url or agent_origin}/mcp"
        address = Address(os.getpid(), origin_of(console_socket), mcp_url, agent_origin)
        gateway = Gateway(settings, folder, address, clock, connectors, stack)

        stack.enter_context(watching_lag(gateway.note_lag))
        root = gateway.root.launch(lambda _: gateway.failed.set())
        stack.push_async_callback(root.exited)
        stack.callback(root.stop)
        stack.callback(gateway.ledger.record_floods)
        await root.ready()
        stack.push_async_callback(gateway.provider_sign_ins.close)
        stack.push_async_callback(gateway.alerts.close)
        if (days := settings.ledger_retention_days) is not None:
            pruning = asyncio.create_task(keep_pruning(gateway.ledger, days, clock))
            stack.push_async_callback(asyncio.wait, [pruning])
            stack.callback(pruning.cancel)

        write_private(folder.owner_token, gateway.sign_in.owner_token.encode())
        if before_serving is not None:
            await before_serving(gateway)
        sockets = Sockets(clock, gateway.unread, RefusalLog(clock))
        stack.callback(sockets.refusals.flush)
        # The Console port is last, so that an answer from /healthz means that every port serves.
        servers = [
            await stack.enter_async_context(
                serving(build(gateway, sockets), listener, sockets, gateway.http_refusals[port])
            )
            for port, build, listener in (
                ("agent", _agent_app, agent_socket),
                ("console", _console_app, console_socket),
            )
            if listener is not None
        ]
        stack.push_async_callback(_finish_calls, gateway, servers)
        monitoring = asyncio.create_task(gateway.monitor.run())
        stack.push_async_callback(asyncio.wait, [monitoring])
        stack.callback(monitoring.cancel)
        yield gateway


def _bind_ports(
    settings: Settings, cleanup: AsyncExitStack
) -> tuple[socket.socket, socket.socket | None]:
    console = cleanup.enter_context(
        bind(settings.rest_host, settings.rest_port, "REST_HOST", "REST_PORT")
    )
    if settings.mcp_port is None:
        return console, None
    agents = bind(settings.mcp_host, settings.mcp_port, "MCP_HTTP_HOST", "MCP_HTTP_PORT")
    return console, cleanup.enter_context(agents)


async def _finish_calls(gateway: Gateway, servers: list[asyncio.Server]) -> None:
    """Answers the running calls and ends the streams. The ledger's writer outlasts the ports."""
    for server in servers:
        server.close()
    if gateway.root.accepting:  # First, or the calls that wait for the owner would hold us up.
        await gateway.root.ask(RemoveChild(gateway.approvals.child))
    await gateway.dispatcher.drain()
    if gateway.root.accepting:
        await gateway.root.ask(RemoveChild(gateway.session_supervisor))
        # While the ports still answer, so that an import that is cut short is told why.
        await gateway.root.ask(RemoveChild(gateway.manager.supervisor))


def _agent_app(gateway: Gateway, sockets: Sockets) -> web.Application:
    settings = gateway.settings
    public_name = urlsplit(settings.public_url or "").hostname
    names = settings.mcp_allowed_hosts | ({public_name} if public_name else set())
    hosts, origin = HostPolicy("MCP_ALLOWED_HOSTS", names), settings.public_url
    dispatcher, keyring, clock = gateway.dispatcher, gateway.keyring, gateway.clock
    app = web.Application(client_max_size=MAX_BODY_BYTES + 1)
    cors = Cors(hosts)
    app.on_response_prepare.append(cors.add_headers)
    if origin is not None:
        limiter = RateLimiter(clock, settings.trusted_proxies)
        bridge = Bridge(
            origin,
            RegisteredClients(gateway.store),
            gateway.oauth_tokens,
            gateway.audit,
            gateway.services,
            dispatcher,
            hosts,
            limiter,
            sockets.refusals,
        )
        bridge.add_routes(app.router, cors)
        push = partial(ingest, gateway.pushes, gateway.folder.uploads, sockets)
        app.router.add_post(INGEST_PATH, partial(guard(hosts, sockets.refusals), handler=push))
        for method, path, show in ApprovalLinkPage(gateway.approvals, settings.zone).routes():
            app.router.add_route(
                method, path, partial(guard(hosts, sockets.refusals), handler=show)
            )
    authenticator = Authenticator(keyring, gateway.oauth_tokens if origin else None)
    port = AgentPort(
        dispatcher,
        keyring,
        gateway.sessions,
        hosts,
        clock,
        authenticator,
        challenge(origin),
        sockets,
        gateway.sessionless["mcp"],
    )
    port.add_routes(app, cors)
    return app


def _console_app(gateway: Gateway, sockets: Sockets) -> web.Application:
    async def healthz(request: web.Request) -> web.Response:
        return json_response({"status": "ok"})

    @web.middleware
    async def know_owner(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Marks the owner's socket, so that a flood cannot cut off an import or a backup."""
        sign_in = gateway.sign_in
        if not request.path.startswith("/api/") and (
            sign_in.is_owner_token(bearer_key(request)) or sign_in.browser(request.cookies)
        ):
            sockets.of(request).claim(OWNER)
        return await handler(request)

    settings = gateway.settings
    linked_name = urlsplit(settings.console_url or "").hostname
    names = settings.rest_allowed_hosts | ({linked_name.rstrip(".")} if linked_name else set())
    hosts = HostPolicy("REST_ALLOWED_HOSTS", names, has_pages=True)
    middlewares = [guard(hosts, sockets.refusals), know_owner]
    app = web.Application(middlewares=middlewares, client_max_size=MAX_BODY_BYTES + 1)
    app.router.add_get("/healthz", healthz)
    counters = Counters(
        gateway.dispatcher.reporter,
        gateway.lag,
        gateway.store_writes,
        gateway.caches,
        gateway.sessionless,
        gateway.http_refusals,
    )
    app.router.add_get("/metrics", Metrics(gateway.status, gateway.folder, counters).serve)
    mirror = Mirror(gateway.dispatcher, gateway.keyring, sockets, gateway.sessionless["rest"])
    mirror.add_routes(app.router)
    app.router.add_post(
        INGEST_PATH, partial(ingest, gateway.pushes, gateway.folder.uploads, sockets)
    )
    for method, path, show in ApprovalLinkPage(gateway.approvals, settings.zone).routes():
        app.router.add_route(method, path, show)
    _add_owner_routes(app, gateway)
    app.on_response_prepare.append(add_headers)
    return app


def _add_owner_routes(app: web.Application, gateway: Gateway) -> None:
    """Adds the admin API and the Console, and gives each group of routes what it works with."""
    keys, ledger, status, address = gateway.keys, gateway.ledger, gateway.status, gateway.address
    connections, setup, sign_ins = gateway.connections, gateway.setup, gateway.provider_sign_ins
    exporter, eraser, backups = gateway.exporter, gateway.eraser, gateway.backups
    settings, progress, sign_in = gateway.settings, gateway.progress, gateway.sign_in
    routes = [
        KeyRoutes(keys, gateway.hosted_sign_ins),
        AlertRoutes(gateway.alerts),
        ApprovalRoutes(gateway.approvals),
        SourceRoutes(connections, setup, sign_ins, gateway.editor),
        RecordRoutes(gateway.imports, exporter, eraser, gateway.accounts, gateway.folder.uploads),
        RuleRoutes(gateway.rules),
        SystemRoutes(
            status, settings, progress, sign_in, backups, gateway.master_key, gateway.keyring
        ),
        LedgerRoutes(ledger, keys, gateway.clock, settings.zone),
    ]
    add_admin_routes(app.router, sign_in, routes)
    pages = [
        OverviewPages(status, keys, ledger, gateway.preview, gateway.alerts),
        AgentPages(
            keys, gateway.limit_values, gateway.hosted_sign_ins, ledger, address, gateway.activity
        ),
        LimitPages(keys, gateway.limit_values),
        SourceListPages(connections, gateway.accounts, gateway.imports),
        ImportPages(gateway.imports, gateway.accounts, gateway.folder.uploads),
        ConnectingPages(connections, setup, sign_ins, address),
        ConnectionPages(connections, setup, gateway.editor, gateway.services.readers, address),
        RulePages(gateway.rules, gateway.preview),
        DataPages(gateway.preview, keys),
        ApprovalPages(gateway.approvals),
        AlertPages(gateway.alerts),
        LedgerPages(ledger, keys),
        SystemPages(status, exporter, eraser, backups, progress, gateway.pending),
    ]
    entry = SignInPages(sign_in)
    add_console(
        app,
        entry,
        pages,
        gateway.clock,
        settings.zone,
        gateway.folder.is_demo,
        gateway.approvals.waiting,
    )
