"""Speaks to the agent port as an agent does, through the `mcp` package's slow-loading client."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp_types import INVALID_PARAMS, CallToolResult, Implementation

from postern import __version__
from postern.cli.client import RequestFailed

T = TypeVar("T")

HANDSHAKE_SECONDS = 10
CALL_SECONDS = 120
"""Longer than the wait for an approval and then for the source."""


def list_tools(url: str, key: str) -> list[str]:
    listed = _in_session(url, key, lambda client: client.list_tools(), HANDSHAKE_SECONDS)
    return [tool.name for tool in listed.tools]


def call_tool(url: str, key: str, tool: str, arguments: dict[str, Any]) -> CallToolResult:
    async def call(client: Client) -> CallToolResult:
        # The client would else list them after the call, and lose its answer if the key was edited.
        await client.list_tools()
        return await client.call_tool(tool, arguments)

    return _in_session(url, key, call, CALL_SECONDS)


def _in_session(url: str, key: str, job: Callable[[Client], Awaitable[T]], seconds: float) -> T:
    """Opens a session, does one job, and ends the session."""
    results: list[T] = []
    began = False

    async def run() -> None:
        nonlocal began
        # No proxy setting is followed, so the key goes to this address alone.
        http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {key}"}, timeout=seconds, trust_env=False
        )
        me = Implementation(name="postern", version=__version__)
        transport = streamable_http_client(url, http_client=http)
        with anyio.fail_after(HANDSHAKE_SECONDS) as limit:
            async with http, Client(transport, mode="legacy", client_info=me) as client:
                began, limit.deadline = True, anyio.current_time() + seconds
                results.append(await job(client))

    logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)  # It logs what it also raises.
    try:
        anyio.run(run)
    except* (MCPError, httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as group:
        if not results:  # An answer stands even if its session could not be ended.
            error: Exception = group
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            raise _failure(error, began) from None
    return results[0]


def _failure(error: Exception, began: bool) -> RequestFailed:
    """Words a failure. It leaves out the address, where a password may have been typed."""
    if isinstance(error, MCPError) and isinstance(error.data, dict) and "reason" in error.data:
        return RequestFailed(str(error.data["reason"]), "see `postern keys list`")
    if isinstance(error, MCPError) and began and error.code == INVALID_PARAMS:
        return RequestFailed(error.message, None, error.message)
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        why = "no answer in time"
    elif isinstance(error, ValueError):
        why = "the answer is not MCP"
    else:
        why = str(error) or "the link was dropped"
    if began:
        return RequestFailed(
            f"the call got no result ({why})",
            "it may have been carried out, so see `postern ledger list` before you repeat it",
        )
    return RequestFailed(
        f"the agent port refused or failed the handshake ({why})",
        "check the address, that the gateway runs, and its log",
    )
