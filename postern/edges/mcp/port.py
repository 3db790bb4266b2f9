"""Serves Streamable HTTP on the agent port. Checks run in the order that docs/mcp.md lists."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

import structlog
from aiohttp import web
from pykka import ActorDeadError

from actors.clock import Clock
from actors.mailbox import MailboxFull
from actors.session import OpenStream, Serve, Session
from actors.session_supervisor import SessionEnded, Sessions, TooManySessions
from postern import tokens
from postern.core.agents import Agent, Keyring
from postern.core.dispatch import Dispatcher
from postern.core.errors import BadArguments, Denied, KeyRefused, PosternError, Unavailable
from postern.core.ledger import new_request_id
from postern.core.shares import LARGE_REPLY_BYTES, Shares
from postern.edges.cors import Cors
from postern.edges.http import BodyTooLarge, HostPolicy, bearer_key, receive_body
from postern.edges.listener import DIRECT_POST
from postern.edges.mcp import jsonrpc, methods
from postern.edges.mcp.authenticator import Authenticator, Bearer
from postern.edges.mcp.cancellations import Cancellations
from postern.edges.mcp.jsonrpc import (
    INTERNAL_ERROR,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    NO_ACCESS,
    SERVER_ERROR,
    JsonRpcError,
    Message,
    is_request,
)
from postern.edges.mcp.request_state import RequestState
from postern.edges.mcp.sessionless import Sessionless, is_sessionless
from postern.edges.sockets import ClientSocket, Sockets

log = structlog.get_logger()

SESSION_HEADER = "Mcp-Session-Id"
METHODS = ("GET", "POST", "DELETE")
KEEP_ALIVE_SECONDS = 15
MAX_BATCH_BYTES = 16 << 20
_SECOND_INITIALIZE = (
    f"This session is already initialized; leave out {SESSION_HEADER} to open another"
)


class AgentPort:
    def __init__(
        self,
        dispatcher: Dispatcher,
        keyring: Keyring,
        sessions: Sessions,
        hosts: HostPolicy,
        clock: Clock,
        authenticator: Authenticator,
        challenge: str,
        sockets: Sockets,
        sessionless: Shares,
    ) -> None:
        self._dispatcher, self._keyring, self._sessions = dispatcher, keyring, sessions
        self._hosts, self._clock, self._authenticator = hosts, clock, authenticator
        self._sockets, self._refusals = sockets, sockets.refusals
        self._sessionless = Sessionless(dispatcher, sessionless)
        self._cancellations = Cancellations()
        self._error_headers = {
            401: {"WWW-Authenticate": challenge},
            405: {"Allow": ", ".join(METHODS)},
            503: {"Retry-After": "5"},
        }

    def add_routes(self, app: web.Application, cors: Cors) -> None:
        app[DIRECT_POST] = ("/mcp", self._handle)
        router = app.router
        cors.allow(router, "/mcp", METHODS, self._handle)
        router.add_route("*", "/mcp", self._handle)
        router.add_route("*", "/{path:[\\s\\S]*}", self._handle)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        client = self._sockets.of(request)
        response = await self._answer(request, client)
        if isinstance(response, web.Response):
            return await client.send(request, response)
        return response

    async def _answer(self, request: web.Request, client: ClientSocket) -> web.StreamResponse:
        state = RequestState(request, client, self._authenticator, new_request_id())
        try:
            try:
                state.sent = await self._read(request)
            finally:  # Only now, since the key may have been edited while the body arrived.
                state.bearer = self._authenticator.identify(bearer_key(request))
            if request.method == "HEAD":  # Gemini CLI looks for the 401's challenge this way.
                self._admit(state)
                raise _wrong_method()
            body = jsonrpc.checked(state.sent) if request.method == "POST" else None
            if is_sessionless(request, body):
                self._admit(state)
                answer = await self._sessionless.serve(
                    state.caller(), request.headers, body, client.hold
                )
                return state.empty_response(202) if answer is None else state.json_response(answer)
            if SESSION_HEADER in request.headers:
                return await self._in_session(state, body)
            if isinstance(body, dict) and is_request(body) and body["method"] == "initialize":
                return await self._initialize(state, body)
            if self._authenticator.is_public:
                self._admit(state)  # Clients probe for the 401 with any request.
            raise JsonRpcError(400, SERVER_ERROR, "Missing or invalid Mcp-Session-Id")
        except JsonRpcError as refusal:
            return self._refuse(state, refusal)
        except SessionEnded:
            return self._refuse(state, _unknown_session())
        except (MailboxFull, ActorDeadError):
            busy = "Postern is busy or restarting; try again"
            return self._refuse(state, JsonRpcError(503, SERVER_ERROR, busy))
        except Exception:
            log.exception("request.crashed", request_id=state.id)
            crash = f"internal error; see request {state.id} in the log"
            return state.error_response(JsonRpcError(500, INTERNAL_ERROR, crash))

    def _refuse(self, state: RequestState, refusal: JsonRpcError) -> web.Response:
        if not (state.recorded or self._record(state, refusal)):
            name = state.bearer.name
            self._refusals.request(name, refusal.status, refusal.reason, request_id=state.id)
        response = state.error_response(refusal)
        response.headers.update(self._error_headers.get(refusal.status, {}))
        return response

    def _record(self, state: RequestState, refusal: JsonRpcError) -> bool:
        """Writes a refused request's ledger rows and log lines. Returns False if it has none."""
        agent, via, _ = state.bearer
        refused = self._authenticator.refusal_of(state.bearer)
        if agent is not None:
            kind = Denied if refusal.status == 401 else PosternError
            error = refused or kind(refusal.reason)
            if methods.record_unserved(self._dispatcher, state.caller(), state.sent, error):
                return True
        if refusal.status != 401:
            return False
        if agent is None and state.session is not None:
            agent = self._keyring.get(state.session.agent_id)
        refused = refused or KeyRefused(refusal.reason)
        self._dispatcher.refused_key(agent.name if agent else None, via, state.id, refused)
        return True

    def _admit(self, state: RequestState) -> Agent:
        if (refused := self._authenticator.refusal_of(state.bearer)) is not None:
            raise JsonRpcError(401, NO_ACCESS, "Unauthorized", {"reason": str(refused)})
        assert state.bearer.agent is not None
        state.client.claim(state.bearer.agent.name)
        return state.bearer.agent

    def _admit_to_session(self, state: RequestState, agent: Agent) -> None:
        """Admits a request to that agent's session. Each message checks the key's expiry."""
        if state.bearer.agent is not agent:
            if self._authenticator.is_public or bearer_key(state.request) is not None:
                raise JsonRpcError(401, NO_ACCESS, "Unauthorized", reason="another agent's session")
            state.bearer = Bearer(agent)
        if state.bearer.token_expired:
            self._admit(state)
        state.client.claim(agent.name)

    async def _read(self, request: web.Request) -> Any:
        if request.path != "/mcp":
            raise JsonRpcError(404, METHOD_NOT_FOUND, "Not found")
        is_probe = request.method == "HEAD" and self._authenticator.is_public
        if request.method not in METHODS and not is_probe:
            raise _wrong_method()
        if (refused := self._hosts.refusal_of(request)) is not None:
            raise JsonRpcError(403, SERVER_ERROR, refused)
        if request.method != "POST":
            return None
        try:
            return jsonrpc.parse(await receive_body(request))
        except BadArguments as error:
            status = 413 if isinstance(error, BodyTooLarge) else 400
            raise JsonRpcError(status, INVALID_REQUEST, str(error)) from None

    async def _initialize(self, state: RequestState, message: Message) -> web.Response:
        revision, session_id = methods.negotiate(message), tokens.mint(tokens.SESSION_ID)
        agent = self._admit(state)
        sign_in = self._authenticator.sign_in_of(bearer_key(state.request))
        session = Session(tokens.digest(session_id), agent.id, agent.generation, revision, sign_in)
        try:
            await self._sessions.open(session)
        except TooManySessions as full:
            holder = self._keyring.get(full.holder)
            reason = f"{full}, and {holder.name} holds the most" if holder else str(full)
            raise JsonRpcError(503, SERVER_ERROR, "Too many sessions", reason=reason) from None
        except SessionEnded:  # The key was edited meanwhile, so it is judged again as it now is.
            state.bearer = self._authenticator.identify(bearer_key(state.request))
            return await self._initialize(state, message)
        log.debug("session.opened", agent=agent.name, session=session.label, request_id=state.id)
        response = state.json_response(methods.initialized(message["id"], revision))
        response.headers[SESSION_HEADER] = session_id
        return response

    async def _in_session(
        self, state: RequestState, body: Message | list[Message] | None
    ) -> web.StreamResponse:
        request = state.request
        session = self._sessions.find(tokens.digest(request.headers[SESSION_HEADER]))
        if session is None or (agent := self._keyring.get(session.agent_id)) is None:
            raise _unknown_session()
        state.session = session
        self._admit_to_session(state, agent)
        if session.sign_in is not None and self._authenticator.has_ended(session.sign_in):
            raise _unknown_session()
        if (fault := _protocol_error(request, session, body)) is not None:
            raise JsonRpcError(400, INVALID_REQUEST, fault)
        if request.method == "GET":
            self._admit(state)
            return await self._stream(state, session)
        if body is None:
            await self._sessions.end(session)
            return state.empty_response(200)
        return await self._post(state, session, body)

    async def _post(
        self, state: RequestState, session: Session, body: Message | list[Message]
    ) -> web.Response:
        caller, requests = state.caller(), []
        is_live = partial(self._sessions.is_live, session)
        hold = None if isinstance(body, list) else state.client.hold
        for message in body if isinstance(body, list) else [body]:
            tracked = self._cancellations.track(caller, message, is_live)
            each = methods.Request(self._dispatcher, tracked, message, hold)
            if is_request(message):
                requests.append(each)
            elif message.get("method") == "tools/call":
                each.never_performed(methods.no_id())
                state.recorded = True
        if not requests:
            await self._sessions.ask(session, Serve(None))
            return state.empty_response(202)
        if isinstance(body, dict):
            return state.json_response(await self._serve(state, session, requests[0]))
        answers = await asyncio.gather(*(self._serve_in_batch(state, session, r) for r in requests))
        return state.json_response(b"[%b]" % b",".join(answers))

    async def _serve_in_batch(
        self, state: RequestState, session: Session, request: methods.Request
    ) -> bytes:
        """Bounds a batch's large answers, which cannot be read until the last one is made."""
        answer = await self._serve(state, session, request)
        if len(answer) > LARGE_REPLY_BYTES:
            if state.client.unread + len(answer) > MAX_BATCH_BYTES:
                message = "this batch's answers are too large together; send this call by itself"
                return jsonrpc.error_body(request.message["id"], SERVER_ERROR, message)
            state.client.hold(len(answer))
        return answer

    async def _serve(
        self, state: RequestState, session: Session, request: methods.Request
    ) -> bytes:
        if request.message["method"] == "tools/call":
            state.recorded = True
        elif (refused := self._authenticator.refusal_of(state.bearer)) is not None:
            name, reason = request.caller.agent.name, str(refused)
            self._refusals.note("request.refused", name, reason, request_id=state.id)
            return jsonrpc.error_body(request.message["id"], NO_ACCESS, reason)
        try:
            answer: bytes = await self._sessions.ask(session, Serve(request))
            return answer
        except SessionEnded:
            ended = PosternError(_unknown_session().reason)
            request.never_performed(self._authenticator.refusal_of(state.bearer) or ended)
            raise
        except MailboxFull as full:
            error = Unavailable(f"the session's mailbox is full: {full}; wait for their answers")
        except ActorDeadError:
            error = Unavailable(
                "the session was restarting and did not run the call; send it again"
            )
        if not methods.record_unserved(self._dispatcher, request.caller, request.message, error):
            name = request.caller.agent.name
            self._refusals.note("request.refused", name, str(error), request_id=state.id)
        return jsonrpc.error_body(request.message["id"], SERVER_ERROR, str(error))

    async def _stream(self, state: RequestState, session: Session) -> web.StreamResponse:
        closing = await self._sessions.ask(session, OpenStream())
        response = web.StreamResponse(
            headers={
                "Content-Type": "text/event-stream",
                "Cache-Control": "no-store",
                "X-Accel-Buffering": "no",
            }
        )
        with suppress(ConnectionError):
            await response.prepare(state.request)
            # A stream may belong to another sign-in than the one that opened its session.
            while not (closing.is_set() or state.signed_out()):
                with self._clock.move_on_after(KEEP_ALIVE_SECONDS):
                    await response.write(b": keep-alive\n\n")
                    await closing.wait()
        return response


def _protocol_error(
    request: web.Request, session: Session, body: Message | list[Message] | None
) -> str | None:
    if request.headers.get("MCP-Protocol-Version", session.revision) not in methods.REVISIONS:
        return f"Unsupported MCP-Protocol-Version; this session's is {session.revision}"
    if isinstance(body, list) and session.revision != methods.BATCH_REVISION:
        return f"Revision {session.revision} takes no batches; send one message a request"
    if isinstance(body, list) and len(body) > jsonrpc.MAX_BATCH:
        return f"A batch holds at most {jsonrpc.MAX_BATCH} messages; split it"
    for message in body if isinstance(body, list) else [body or {}]:
        if message.get("method") == "initialize":
            return _SECOND_INITIALIZE
    return None


def _wrong_method() -> JsonRpcError:
    return JsonRpcError(405, SERVER_ERROR, "Method not allowed: use POST, GET or DELETE")


def _unknown_session() -> JsonRpcError:
    return JsonRpcError(404, NO_ACCESS, "Unknown session")
