"""Plans that answer with aggregates."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from postern.core.errors import BadArguments, quoted, unknown_name
from postern.core.objects import Field, Kind, ObjectType
from postern.core.objects.calendar import OCCURRENCE
from postern.core.objects.model import in_owners_zone
from postern.core.query import rollups
from postern.core.query.events import UNJOINED
from postern.core.query.money import format_money
from postern.core.query.page import Page
from postern.core.query.shape import read_order
from postern.core.query.where import Filter
from postern.core.spreadsheet import csv_line

MAX_GROUP_KEYS = 8

# Not count(*), which SQLite runs as one long step that the time budget cannot stop.
_COUNT = "count(1)"
_KEYS = ("fn", "field", "groupBy")
_SUMMED = (Kind.NUMBER, Kind.MONEY)
_ORDERED = (*_SUMMED, Kind.INSTANT, Kind.DATE, Kind.TEXT)
_FUNCTIONS = {
    "count": tuple(Kind),
    "sum": _SUMMED,
    "avg": _SUMMED,
    "min": _ORDERED,
    "max": _ORDERED,
}
# An ISO week has the year and the number of its Thursday.
_THURSDAY = "{day}, '-3 days', 'weekday 4'"
_BUCKETS = {
    "day": "{day}",
    "week": f"strftime('%Y-W', {_THURSDAY}) || printf('%02d', (strftime('%j', {_THURSDAY})+6)/7)",
    "month": "substr({day}, 1, 7)",
    "quarter": "substr({day}, 1, 4) || '-Q' || ((substr({day}, 6, 2) + 2) / 3)",
    "year": "substr({day}, 1, 4)",
    "weekday": "(strftime('%w', {day}) + 6) % 7 + 1",
    "hour": "0 + " + in_owners_zone("%H", "{instant}"),
}


class _GroupKey(NamedTuple):
    name: str
    field: Field
    sql: str
    is_bucket: bool


class GroupsPlan:
    def __init__(
        self, obj: ObjectType, arguments: Mapping[str, Any], rows: Filter, page: Page
    ) -> None:
        _refuse_row_parameters(arguments)
        self._obj, self.filter, self._page = obj, rows, page
        self._asked = arguments["aggregate"]
        self._function, self._field = _measure(obj, self._asked)
        self._keys = _group_keys(obj, self._asked.get("groupBy"), self._field)

        values, by_value = _value_sql(self._function, self._field)
        table, count = UNJOINED if obj is OCCURRENCE else rows.source, _COUNT
        names = (key.name for key in self._keys)
        if rolled_up := rollups.value_sql(obj, rows, self._function, self._field, names):
            table, count = rollups.table_of(obj), rollups.COUNT
            values = by_value = [rolled_up]
        keys = [key.sql for key in self._keys]
        order = self._order(arguments.get("orderBy", []), by_value, count)
        self.sql = f"SELECT {', '.join([*keys, *values, count])} FROM {table} WHERE {rows.sql}"
        if keys:
            # The plus keeps SQLite from walking a whole index just for its order, which costs
            # a table lookup for each row and ignores a narrower index on time.
            self.sql += f" GROUP BY +{', +'.join(keys)} ORDER BY {', '.join(order)}"
        self.sql += " LIMIT ? OFFSET ?"
        self.params: tuple[Any, ...] = (*rows.params, page.limit + 1, page.offset)

    def _order(self, order_by: list[Any], by_value: list[str], count: str) -> list[str]:
        """Orders by what was asked, then by bucket, by value descending and by the other keys."""
        known = {key.name: [key.sql] for key in self._keys} | {"value": by_value, "count": [count]}
        asked = list(read_order(order_by))
        for name, _ in asked:
            if not isinstance(name, str) or name not in known:
                raise BadArguments(unknown_name("orderBy field for groups", name, known))
        terms = [
            *((sql, descending) for name, descending in asked for sql in known[str(name)]),
            *((key.sql, False) for key in self._keys if key.is_bucket),
            *((sql, True) for sql in by_value),
            *((key.sql, False) for key in self._keys if not key.is_bucket),
        ]
        return [f"{sql} {'DESC' if descending else 'NULLS LAST'}" for sql, descending in terms]

    def matched(self, rows: list[tuple[Any, ...]]) -> bool:
        return any(row[-1] for row in rows)

    def answer(self, rows: list[tuple[Any, ...]]) -> dict[str, Any]:
        groups = [self._group(row) for row in self._page.cut(rows)]
        del groups[self._page.how_many_fit(groups, self._as_csv) :]
        header = [*(key.name for key in self._keys), "value", "count"]
        return {
            "sector": self._obj.sector,
            "object": self._obj.key,
            "aggregate": self._asked,
            "count": len(groups),
            "has_more": len(rows) > len(groups),
            **self._page.body("groups", groups, header, self._as_csv),
        }

    def _as_csv(self, group: dict[str, Any]) -> str:
        kind = Kind.NUMBER if not self._field or self._function == "count" else self._field.kind
        kinds = [*(key.field.kind for key in self._keys), kind, Kind.NUMBER]
        return csv_line(kinds, [*group["group"].values(), group["value"], group["count"]])

    def _group(self, row: tuple[Any, ...]) -> dict[str, Any]:
        group = {key.name: value for key, value in zip(self._keys, row, strict=False)}
        currency = group.get("currency")
        for key in self._keys:
            if (value := group[key.name]) is not None:
                group[key.name] = (
                    str(value) if key.is_bucket else _shown(key.field, value, currency)
                )
        value = self._value(row[len(self._keys) : -1], currency)
        return {"group": group, "value": value, "count": row[-1]}

    def _value(self, values: Sequence[Any], currency: str | None) -> Any:
        if self._field is None or self._function == "count" or values[0] is None:
            return values[0]
        if len(values) == 1:
            return _shown(self._field, values[0], currency)
        high, low, count = values
        total = (high << 32) + low
        # A Fraction rounds half to even.
        exact = total if self._function == "sum" else round(Fraction(total, count))
        return format_money(exact, currency)


def _shown(field: Field, value: Any, currency: str | None) -> Any:
    if value is None:
        return None
    if field.kind is Kind.MONEY:
        return format_money(value, currency)
    if field.kind is Kind.BOOLEAN:
        return bool(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


def _value_sql(function: str, field: Field | None) -> tuple[list[str], list[str]]:
    """Gives the SQL that selects a group's value, and the SQL that orders groups."""
    if field is None:
        return [_COUNT], [_COUNT]
    column = field.caseless_column if field.kind is Kind.LIST else _plain_column(field)
    if field.kind is Kind.MONEY and function in ("sum", "avg"):
        # The two halves of each amount are summed apart, so that no total overflows 64 bits.
        lows = f"sum({column} & 0xFFFFFFFF)"
        high, low = f"(sum({column} >> 32) + ({lows} >> 32))", f"({lows} & 0xFFFFFFFF)"
        mean = f"({high} * 4294967296.0 + {low}) / count({column})"
        return [high, low, f"count({column})"], [high, low] if function == "sum" else [mean]
    # Whole numbers are stored as integers, whose sum could overflow.
    value = f"sum({column} * 1.0)" if function == "sum" else f"{function}({column})"
    return [value], [value]


def _plain_column(field: Field) -> str:
    return field.shown_column if field.local_of else field.column


def _refuse_row_parameters(arguments: Mapping[str, Any]) -> None:
    for name, instead in (
        ("cursor", "groups page by offset"),
        ("select", "name the fields in aggregate.groupBy"),
    ):
        if arguments.get(name):
            raise BadArguments(f"{name} does not go with aggregate: leave it out; {instead}")


def _measure(obj: ObjectType, asked: Mapping[str, Any]) -> tuple[str, Field | None]:
    for key in asked:
        if key not in _KEYS:
            raise BadArguments(unknown_name("aggregate key", key, _KEYS))
    function = asked.get("fn")
    if function is None:
        raise BadArguments(f"aggregate needs fn, one of: {', '.join(_FUNCTIONS)}")
    if not isinstance(function, str) or function not in _FUNCTIONS:
        raise BadArguments(unknown_name("aggregate fn", function, _FUNCTIONS))
    field = None if asked.get("field") is None else obj.field(asked["field"])
    kinds = _FUNCTIONS[function]
    if function != "count" and (field is None or field.kind not in kinds):
        fit = ", ".join(name for name, each in obj.fields.items() if each.kind in kinds)
        raise BadArguments(
            f"{function} needs aggregate.field to be one of: {fit}"
            if fit
            else f"{obj.key} has no field to {function}: use count"
        )
    return function, field


def _group_keys(obj: ObjectType, group_by: object, measured: Field | None) -> list[_GroupKey]:
    names = [] if group_by is None else [group_by] if isinstance(group_by, str) else group_by
    if not isinstance(names, list) or len(names) > MAX_GROUP_KEYS:
        raise BadArguments(
            f"aggregate.groupBy takes a list of at most {MAX_GROUP_KEYS} fields or time buckets, "
            f'such as ["{obj.primary_time.name}:month"]'
        )
    keys = [_group_key(obj, name) for name in names]
    for field in (measured, *(key.field for key in keys)):
        keys += [_group_key(obj, name) for name in (field.split_by if field else ())]
    return list({key.name: key for key in keys}.values())


def _group_key(obj: ObjectType, name: object) -> _GroupKey:
    if not isinstance(name, str):
        raise BadArguments(f"aggregate.groupBy cannot take {quoted(name)}: give a field's name")
    field_name, colon, bucket = name.partition(":")
    field = obj.field(field_name)
    if field.kind in (Kind.LIST, Kind.JSON) or field.in_passages:
        raise BadArguments(f"cannot group by {field.name} ({field.kind}): name a plain field")
    if not colon:
        return _GroupKey(name, field, _plain_column(field), is_bucket=False)
    if field.kind not in (Kind.INSTANT, Kind.DATE):
        raise BadArguments(
            f"{field.name} is not a time, so it has no buckets: try {obj.primary_time.name}:month"
        )
    if bucket not in _BUCKETS:
        raise BadArguments(unknown_name("time bucket", bucket, _BUCKETS))
    if bucket == "hour" and field.kind is Kind.DATE:
        raise BadArguments(f"{field.name} is a date, so it has no hour: name an instant")
    sql = _BUCKETS[bucket].format(day=field.day_column, instant=field.column)
    return _GroupKey(name, field, f"({sql})", is_bucket=True)
