"""Compiles `select` and `orderBy`, which repeat from call to call and so are cached."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import orjson

from postern.core.errors import BadArguments, quoted, unknown_name
from postern.core.objects import Field, Kind, ObjectType, passages
from postern.core.objects.model import SECONDS
from postern.core.query.cursors import SortKey

MAX_SORT_KEYS = 8

RecordMaker = Callable[[Sequence[tuple[Any, ...]]], list[dict[str, Any]]]

_DOCUMENT = "None if {0} is None else loads({0})"
_CONVERSIONS = {Kind.BOOLEAN: "booleans[{0}]", Kind.LIST: _DOCUMENT, Kind.JSON: _DOCUMENT}
_ORDER_FORM = '[{"field": name, "dir": "asc" or "desc"}]'


class Shape:
    """The columns that are read, their order, and how they become an answer's rows."""

    def __init__(
        self, obj: ObjectType, names: Sequence[str], keys: Sequence[SortKey], *, whole: bool = False
    ) -> None:
        fields = [obj.fields[name] for name in names]
        columns = [
            passages.opening(f.name) if f.in_passages and not whole else f.shown_column
            for f in fields
        ]
        # A cursor needs the sort values, selected or not. They follow the answer's own columns.
        sorted_by = [key.column.removesuffix(SECONDS) for key in keys]
        columns += [each for each in sorted_by if each not in columns]
        # A UNION can be ordered only by columns that it selects.
        columns += [key.column for key in keys if key.column not in columns]
        self.keys = keys
        self.key_positions = list(map(columns.index, sorted_by))
        self.fields, self.columns = fields, ", ".join(columns)
        self.order = ", ".join(map(_order_term, keys))
        self.order_in_cursors = self.order.replace(SECONDS, "")
        self.names, self.has_passages = names, any(field.in_passages for field in fields)
        self.records = _record_maker(fields)


def _record_maker(fields: Sequence[Field]) -> RecordMaker:
    """Compiles the function that turns rows into an answer's records.

    Its code is generated, as a dataclass's is, since that takes half the time of `dict(zip())`.
    Nothing but the names of declared fields goes into it.
    """
    items = ", ".join(
        f"{field.name!r}: " + _CONVERSIONS.get(field.kind, "{0}").format(f"row[{place}]")
        for place, field in enumerate(fields)
    )
    names = {"booleans": {None: None, 0: False, 1: True}, "loads": orjson.loads}
    maker: RecordMaker = eval(f"lambda rows: [{{{items}}} for row in rows]", names)
    return maker


def shape_for(obj: ObjectType, arguments: Mapping[str, Any]) -> Shape:
    select, order_by = arguments.get("select"), arguments.get("orderBy")
    if select and obj.has_passages and arguments.get("search"):
        select = ["id" if name == "match" else name for name in select]  # It comes unasked.
    names = tuple(dict.fromkeys(obj.field(name).name for name in ("id", *select))) if select else ()
    return _shape(obj, names, _sort_keys(obj, order_by) if order_by else ())


@cache
def whole_record(obj: ObjectType) -> Shape:
    return Shape(obj, tuple(obj.fields), (), whole=True)


@lru_cache(maxsize=256)
def _shape(obj: ObjectType, names: tuple[str, ...], keys: tuple[SortKey, ...]) -> Shape:
    light = (f.name for f in obj.fields.values() if not (f.bulky or f.kind is Kind.JSON))
    names = names or tuple(light)
    keys = keys or (SortKey(obj.sort_column(obj.primary_time), descending=not obj.oldest_first),)
    if keys[-1].column != "id":
        keys = (*keys, SortKey("id", descending=False))
    return Shape(obj, names, keys)


def _order_term(key: SortKey) -> str:
    if key.descending:
        return f"{key.column} DESC"
    return "id" if key.column == "id" else f"{key.column} NULLS LAST"


def _sort_keys(obj: ObjectType, order_by: list[Any]) -> tuple[SortKey, ...]:
    keys: dict[str, SortKey] = {}
    for name, descending in read_order(order_by):
        field = obj.field(name)
        if field.kind in (Kind.LIST, Kind.JSON) or field.in_passages:
            raise BadArguments(f"cannot order by {field.name} ({field.kind}): name a plain field")
        if "id" not in keys:  # Ids are unique, so nothing after one can matter.
            column = obj.sort_column(field)
            keys.setdefault(column, SortKey(column, descending))
    return tuple(keys.values())


def read_order(order_by: list[Any]) -> Iterator[tuple[object, bool]]:
    """Yields what each entry of `orderBy` names, and whether it descends."""
    if len(order_by) > MAX_SORT_KEYS:
        raise BadArguments(f"orderBy takes at most {MAX_SORT_KEYS} fields")
    for entry in order_by:
        if not isinstance(entry, dict):
            raise BadArguments(f"orderBy cannot take {quoted(entry)}: give {_ORDER_FORM}")
        for name in entry:
            if name not in ("field", "dir"):
                raise BadArguments(unknown_name("orderBy key", name, ("field", "dir")))
        if "field" not in entry:
            raise BadArguments(f"orderBy lacks a field: give {_ORDER_FORM}")
        direction = "asc" if entry.get("dir") is None else str(entry["dir"]).lower()
        if direction not in ("asc", "desc"):
            raise BadArguments(unknown_name("orderBy dir", entry["dir"], ("asc", "desc")))
        yield entry["field"], direction == "desc"
