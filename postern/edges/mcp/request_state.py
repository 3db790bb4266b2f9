"""Holds one HTTP request to the agent port while it is served, and makes its response."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from aiohttp import web

from actors.session import Session
from postern.core.ledger import Caller
from postern.edges.http import REQUEST_ID_HEADER, bearer_key
from postern.edges.mcp.authenticator import NO_BEARER, Authenticator, Bearer
from postern.edges.mcp.jsonrpc import JsonRpcError
from postern.edges.sockets import ClientSocket


@dataclass(slots=True)
class RequestState:
    """Holds one HTTP request, and what is known of it so far."""

    request: web.Request
    client: ClientSocket
    authenticator: Authenticator
    id: str
    bearer: Bearer = NO_BEARER
    sent: Any = None
    """Its JSON, whether or not that is JSON-RPC."""
    session: Session | None = None
    recorded: bool = False
    """Its tool calls have their ledger rows, or are on their way to them."""

    def caller(self) -> Caller:
        agent, via, _ = self.bearer
        assert agent is not None
        label = self.session.label if self.session else None
        return Caller(
            agent, via, self.id, perf_counter(), label, self.client.hung_up, self.signed_out
        )

    def signed_out(self) -> bool:
        by_token = self.bearer.via == "oauth"
        return by_token and self.authenticator.identify(bearer_key(self.request)).agent is None

    def json_response(self, body: bytes) -> web.Response:
        headers = {"Content-Type": "application/json", REQUEST_ID_HEADER: self.id}
        return web.Response(body=body, headers=headers)

    def empty_response(self, status: int) -> web.Response:
        return web.Response(status=status, headers={REQUEST_ID_HEADER: self.id})

    def error_response(self, refusal: JsonRpcError) -> web.Response:
        id_ = self.sent.get("id") if isinstance(self.sent, dict) else None
        response = self.json_response(refusal.body(id_ if type(id_) in (int, str) else None))
        response.set_status(refusal.status)
        return response
