"""Arguments and targets as the ledger keeps them: no secrets, and always valid JSON."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from itertools import islice
from typing import Any

import orjson

from postern.core.errors import BadArguments
from postern.core.json_input import parse_json
from postern.core.objects import OBJECTS
from postern.tokens import REDACTED, TOKEN_PATTERN, scrub

ARGS_BYTES = 4096
SECRET_WORDS = frozenset({"password", "secret", "token", "code", "pin"})
SHORTENED = "[shortened]"

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NAME_BEFORE_VALUE = re.compile(r"""(?<![\w-])([\w-]{1,80}+)\\*+["']?\s*+[:=]""")
_FIELDS = frozenset(name for obj in OBJECTS.values() for name in obj.fields)
# A query's text says what was looked for, so it is never taken for an object with secrets in it.
_QUERY_TEXT = frozenset({"search", "where"})
_ACTION_KEYS = frozenset({"action_id", "params", "entity_id", "area", "domain", "name", "sector"})
_NAME_CHARACTERS = 80
_MOST_PARTS = 5000


def ledger_args(arguments: object) -> str:
    """Redacts the arguments, and shortens them to 4 KiB."""
    text = _dumps(arguments)
    size = len(text.encode())
    if size > _MOST_PARTS and text.count(",") + text.count("[") + text.count("{") > _MOST_PARTS:
        # Anyone with a key, even a revoked one, could else keep the event loop busy here.
        text = _dumps(arguments := _pruned(arguments, iter(range(_MOST_PARTS))))
    if _is_suspect(text) or TOKEN_PATTERN.search(text):
        text = scrub(_dumps(_redact_arguments(arguments)))
    elif size <= ARGS_BYTES:
        return text
    return text if max(size, len(text.encode())) <= ARGS_BYTES else _fit(text, size)


def redacted(arguments: object) -> Any:
    """Redacts the arguments as the ledger does, and leaves out nothing else."""
    return orjson.loads(scrub(_dumps(_redact_arguments(arguments))))


def ledger_targets(targets: Sequence[Mapping[str, Any]]) -> str:
    return scrub(_dumps([{key: each[key] for key in ("entity_id", "state")} for each in targets]))


def is_secret_name(name: str) -> bool:
    """Tells whether a name is a secret's: `pin_code` is, and `ping` and `barcode` are not."""
    if not _is_suspect(name):
        return False
    words = [*_WORDS.findall(name), *re.findall("[a-z]+", name.lower())]
    return any(word.lower() in SECRET_WORDS for word in words)


def _is_suspect(text: str) -> bool:
    return any(map(text.lower().__contains__, SECRET_WORDS))


def _dumps(value: object) -> str:
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # Bytes in a URL that are not UTF-8, or a very large integer.
        return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()


def _redact_arguments(arguments: Any) -> Any:
    if not isinstance(arguments, dict):
        return _redact_text(arguments) if isinstance(arguments, str) else _redact(arguments)
    return {
        name: _redact_text(value)
        if name == "params" and isinstance(value, str)
        else _redact(value, name, in_query=name in _QUERY_TEXT)
        for name, value in arguments.items()
    }


def _redact(value: Any, name: str = "", *, in_query: bool = False) -> Any:
    if not in_query and is_secret_name(name):
        return REDACTED
    if isinstance(value, dict):
        return {key: _redact(each, key, in_query=in_query) for key, each in value.items()}
    if isinstance(value, list):
        return [_redact(item, in_query=in_query) for item in value]
    if isinstance(value, str) and not in_query and re.match(r"""\s*(\[\s*)*\{""", value):
        return _redact_text(value)
    return value


def _redact_text(text: str) -> str:
    """Redacts an object that was sent as text. If it is malformed, no value's end can be told."""
    if not any(map(is_secret_name, set(_NAME_BEFORE_VALUE.findall(text)))):
        return text
    if len(text) > ARGS_BYTES:
        return REDACTED
    try:
        parsed = parse_json(text.encode(errors="replace"))
    except BadArguments:
        return REDACTED
    return REDACTED if isinstance(parsed, str) else _dumps(_redact(parsed))


def _pruned(value: Any, budget: Iterator[int], depth: int = 0) -> Any:
    """Keeps parts while the budget lasts, which it does for every filter that can be served."""
    if not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        plain = bool(value) and not isinstance(value[0], dict | list)
        items = zip(value[: 8 if plain else None], budget, strict=False)
        head = [_pruned(item, budget, depth + 1) for item, _ in items]
        return head if len(head) == len(value) else [*head, _more(value, head)]
    if depth:
        pairs = zip(value.items(), budget, strict=False)
        kept = {key: _pruned(each, budget, depth + 1) for (key, each), _ in pairs}
    else:  # Each argument has a budget of its own.
        top = islice(value.items(), 12)
        kept = {key: _pruned(each, iter(range(_MOST_PARTS)), 1) for key, each in top}
    for key in _ACTION_KEYS.intersection(value if depth < 2 else ()).difference(kept):
        kept[key] = _pruned(value[key], iter(range(200)), depth + 1)
    return kept if len(kept) == len(value) else {**kept, "…": _more(value, kept)}


def _more(whole: Sized, kept: Sized) -> str:
    return f"…[{len(whole) - len(kept)} more]"


def _fit(text: str, size: int) -> str:
    """Cuts long strings and lists first, and lists the names that were in what it cut."""
    arguments = orjson.loads(text)
    whole = arguments if isinstance(arguments, dict) else {"arguments": arguments}
    names = dict.fromkeys(_names(whole))

    def summed_up(kept: dict[str, Any], most_names: int) -> str:
        shown = set(_names(kept))
        lost = [name for name in names if name not in shown]
        summary: dict[str, Any] = {"bytes_sent": size, "names_left_out": lost[:most_names]}
        if len(lost) > most_names:
            summary["more_names"] = len(lost) - most_names
        return _dumps({**kept, SHORTENED: summary})

    attempts = [(whole, room, len(names)) for room in (2048, 512, 128, 32, 4, 0)]
    attempts += [(whole, 4, 64), (_action_only(whole), 32, 4), (_action_only(whole), 0, 0)]
    for part, room, most_names in attempts:
        if len((fitted := summed_up(_shorten(part, room), most_names)).encode()) <= ARGS_BYTES:
            return fitted
    return summed_up({}, 0)


def _action_only(arguments: dict[str, Any]) -> dict[str, Any]:
    """Keeps only the action and its target."""
    return {
        key: _action_only(value) if isinstance(value, dict) else value
        for key, value in arguments.items()
        if key in _ACTION_KEYS
    }


def _shorten(value: Any, room: int, depth: int = 0) -> Any:
    """Keeps `room` characters of a string and a quarter as many items. A cut says its size."""
    if isinstance(value, str):
        keep = max(room, _NAME_CHARACTERS if depth < 3 else 24)
        over = len(value) - keep
        return value if over <= 24 else f"{value[:keep]}…[{over} more characters]"
    if isinstance(value, list):
        head = [_shorten(item, room, depth + 1) for item in value[: room // 4]]
        return head if len(head) == len(value) else [*head, _more(value, head)]
    if isinstance(value, dict):
        # What an action reaches comes first, so that no padding can push it out.
        pairs = sorted(value.items(), key=lambda pair: pair[0] not in _ACTION_KEYS)
        keep = max(room // 4, 12 if depth < 2 else 2 if room else 0)
        kept = {key[:_NAME_CHARACTERS]: _shorten(v, room, depth + 1) for key, v in pairs[:keep]}
        return kept if len(kept) == len(value) else {**kept, "…": _more(value, kept)}
    return value


def _names(value: Any, parent: str = "") -> Iterator[str]:
    """Yields each key and each field that a value names. An operator comes with its field."""
    if isinstance(value, dict):
        for key, each in value.items():
            name = key[:_NAME_CHARACTERS]
            yield f"{parent} {name}" if parent in _FIELDS else name
            yield from _names(each, name)
    elif isinstance(value, list):
        for item in value:
            yield from _names(item, parent)
    elif parent in ("select", "groupBy", "field") and isinstance(value, str):
        yield f"{parent} {value[:_NAME_CHARACTERS]}"
