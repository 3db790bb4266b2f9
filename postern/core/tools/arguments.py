"""Checking a call's top-level arguments against its tool's parameters."""

import re
from contextlib import suppress
from typing import Any

from postern.core.errors import BadArguments, unknown_name
from postern.core.json_input import NotJson, parse_json
from postern.core.tools.tool import Param, Tool

_SPOKEN = {
    "string": "a string",
    "integer": "an integer",
    "object": "an object",
    "array": "an array",
}
# Gemini CLI and n8n add these by themselves, though n8n 2.41 drops its own before it sends.
_CLIENTS_OWN = frozenset({"wait_for_previous", "toolCallId"})
_WHOLE_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,18}\s*")


def decode_arguments(tool: Tool | None, arguments: Any) -> Any:
    """Reads each object or array that came as JSON text. What cannot be read stays as it is."""
    arguments = {} if arguments is None else _decode(arguments, dict)
    if tool is None or not isinstance(arguments, dict):
        return arguments
    for name, kind in tool.structured:
        if (sent := arguments.get(name)) and (value := _decode(sent, kind)) is not sent:
            arguments = {**arguments, name: value}
    return arguments


def _decode(value: Any, wanted: type) -> Any:
    text = value.get("json") if type(value) is dict and len(value) == 1 else value
    if isinstance(text, str):
        with suppress(BadArguments):  # The check of its type refuses it, and says why.
            if type(parsed := parse_json(text.encode(errors="replace"))) is wanted:
                return parsed
    return value


def as_object(arguments: Any) -> dict[str, Any]:
    if isinstance(arguments, dict):
        return arguments
    if isinstance(arguments, str):
        parse_json(arguments.encode(errors="replace"))  # Raises with the place of the fault.
    raise BadArguments("the arguments must be a JSON object")


def check_arguments(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """Checks names and types. Null and "" count as left out: some clients send every parameter."""
    checked, types = {}, tool.types
    for name, value in arguments.items():
        if name not in types:
            if name not in _CLIENTS_OWN:
                raise BadArguments(unknown_name("parameter", name, types))
        elif value is not None and value != "":
            is_right = type(value) is types[name]
            checked[name] = value if is_right else _convert(tool.params_by_name[name], value)
    for name in tool.required:
        if name not in checked:
            about = tool.params_by_name[name].description
            raise BadArguments(f"{tool.name} needs '{name}'. {about}")
    return checked


def _convert(param: Param, value: Any) -> int:
    if param.type == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if param.type == "integer" and isinstance(value, str) and _WHOLE_NUMBER.fullmatch(value):
        return int(value)
    if param.type in ("object", "array") and isinstance(value, str):
        with suppress(NotJson):
            parse_json(value.encode(errors="replace"))  # Raises if it is nested too deeply.
    raise BadArguments(f"'{param.name}' must be {_SPOKEN[param.type]}. {param.description}")
