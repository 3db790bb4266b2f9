"""Reads JSON-RPC 2.0 messages, and writes their answers."""

from typing import Any

import orjson

from postern.core.json_input import NotJson, TooDeep, parse_json

Message = dict[str, Any]

# `mcp_types` has the standard ones, but it takes 13 MiB. A test holds ours to it.
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
SERVER_ERROR = -32000
NO_ACCESS = -32001
HEADER_MISMATCH = -32020
UNSUPPORTED_PROTOCOL_VERSION = -32022

CLIENT_CAPABILITIES_META_KEY = "io.modelcontextprotocol/clientCapabilities"
PROTOCOL_VERSION_META_KEY = "io.modelcontextprotocol/protocolVersion"
SERVER_INFO_META_KEY = "io.modelcontextprotocol/serverInfo"

MAX_BATCH = 64
_PARAMS_TYPES = (dict, list, type(None))


class JsonRpcError(Exception):
    """Refuses a request with a JSON-RPC error, and on HTTP with `status`.

    `reason` is for the log and the ledger, where the message alone would not give the cause.
    """

    def __init__(
        self, status: int, code: int, message: str, data: object = None, *, reason: str = ""
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.data, self.reason = status, code, data, reason or message

    def body(self, id_: object = None) -> bytes:
        return error_body(id_, self.code, str(self), self.data)


def parse(body: bytes) -> Any:
    try:
        return parse_json(body)
    except NotJson as error:
        raise JsonRpcError(400, PARSE_ERROR, f"Parse error: {error}") from None
    except TooDeep as error:
        raise JsonRpcError(400, INVALID_REQUEST, f"Invalid request: {error}") from None


def checked(parsed: Any) -> Message | list[Message]:
    messages: list[Message] = parsed if isinstance(parsed, list) else [parsed]
    if not messages or not all(map(_is_message, messages)):
        raise JsonRpcError(400, INVALID_REQUEST, "Invalid request: not a JSON-RPC 2.0 message")
    return messages if messages is parsed else messages[0]


def _is_message(value: Any) -> bool:
    if not isinstance(value, dict) or value.get("jsonrpc") != "2.0":
        return False
    if "method" not in value:  # A client's answer, though Postern asks nothing.
        return "id" in value and ("result" in value or "error" in value)
    return (
        isinstance(value["method"], str)
        and type(value.get("id", 0)) in (int, str)
        and isinstance(value.get("params"), _PARAMS_TYPES)
    )


def is_request(message: Message) -> bool:
    return "method" in message and "id" in message


def params_of(message: Message) -> dict[str, Any]:
    params = message.get("params")
    return params if isinstance(params, dict) else {}


def result_body(id_: object, result: object) -> bytes:
    return orjson.dumps({"jsonrpc": "2.0", "id": id_, "result": result})


def error_body(id_: object, code: int, message: str, data: object = None) -> bytes:
    error = {"code": code, "message": message, **({} if data is None else {"data": data})}
    return orjson.dumps({"jsonrpc": "2.0", "error": error, "id": id_})
