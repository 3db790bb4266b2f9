"""Checks the conditions of `where` and compiles them. Their values travel only as parameters."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from postern.core.errors import BadArguments, quoted, unknown_name
from postern.core.objects import Field, Kind, ObjectType
from postern.core.objects.model import CONNECTION_ID, ID, RAW
from postern.core.query.operands import (
    READERS,
    Span,
    Stored,
    in_seconds,
    read_text,
    resolve_dates,
    starts_day,
)
from postern.core.text import ITEM_SEPARATOR, caseless, storable
from postern.core.visibility import joined

MAX_IN = 200
MAX_OR_DEPTH = 3
MAX_CONDITIONS = 400
MAX_VALUES = 2_000

OPERATORS = ("eq", "neq", "gt", "gte", "lt", "lte", "in", "contains")
TIMES = (Kind.INSTANT, Kind.DATE)
ORDERINGS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}


class ConditionCompiler:
    """Gives SQL for conditions, and collects their parameters and what they look at."""

    __slots__ = (
        *("_any_case", "_conditions", "_now", "_obj", "_zone"),
        *("equalities", "fields", "long_fields", "loosened", "params", "splits_days"),
    )

    def __init__(self, obj: ObjectType, zone: ZoneInfo, now: float, any_case: bool) -> None:
        self._obj, self._zone, self._now, self._any_case = obj, zone, now, any_case
        self._conditions = 0
        self.fields: set[str] = set()
        """The fields that `where` names."""
        self.equalities: dict[str, bool | None] = {}
        """Each field that must equal some value, with that value only if it is a boolean."""
        self.splits_days = False
        """Whether a bound on rows that are rolled up falls inside one of the owner's days."""
        self.loosened: dict[str, Field] = {}
        """The fields whose equality `any_case` has made to ignore case."""
        self.long_fields: set[str] = set()
        """The fields in passages that the conditions look at."""
        self.params: list[Stored] = []

    def terms(self, where: Mapping[str, Any]) -> dict[str, str]:
        """Gives the SQL for each key, in the order of the parameters."""
        return {name: " AND ".join(self._tests(name, where[name], 0)) for name in sorted(where)}

    def _all_of(self, where: dict[str, Any], depth: int) -> str:
        # Sorted, so that a cursor survives a client that reorders keys.
        terms = [sql for name in sorted(where) for sql in self._tests(name, where[name], depth)]
        return joined("AND", terms)

    def _tests(self, name: str, test: Any, depth: int) -> list[str]:
        if name == "or":
            return [self._any_of(test, depth + 1)]
        if name == "not":
            return [self._none_of(test, depth + 1)]
        field = self._obj.field(name)
        self.fields.add(name)
        if field.in_passages:
            self.long_fields.add(name)
        if test == {}:
            raise BadArguments(f"where.{name} is empty: use one of {', '.join(OPERATORS)}")
        found = []
        for operator, value in sorted(test.items()) if isinstance(test, dict) else [("eq", test)]:
            if operator not in OPERATORS:
                raise BadArguments(unknown_name("operator", operator, OPERATORS))
            try:
                found.append(self._test(field, operator, value))
            except ValueError as error:
                raise BadArguments(
                    f"where.{name} ({field.kind}) cannot take {operator} {quoted(value)}: {error}"
                ) from None
            if not depth and (operator == "eq" or (operator == "in" and None not in value)):
                self.equalities.setdefault(name, value if isinstance(value, bool) else None)
        self._conditions += len(found)
        if self._conditions > MAX_CONDITIONS or len(self.params) > MAX_VALUES:
            raise BadArguments(
                f"where takes at most {MAX_CONDITIONS} conditions and {MAX_VALUES:,} values: "
                "split the query"
            )
        return found

    def _none_of(self, where: object, depth: int) -> str:
        if depth > MAX_OR_DEPTH:
            raise BadArguments(f"'not' and 'or' nest at most {MAX_OR_DEPTH} deep: flatten them")
        if not (isinstance(where, dict) and where):
            raise BadArguments("""'not' takes conditions, as in {"not": {"field": value}}""")
        # Ignoring case in here could only match fewer rows.
        any_case, self._any_case = self._any_case, False
        sql = self._all_of(where, depth)
        self._any_case = any_case
        return f"({sql}) IS NOT 1"

    def _any_of(self, branches: object, depth: int) -> str:
        if depth > MAX_OR_DEPTH:
            raise BadArguments(f"'or' nests at most {MAX_OR_DEPTH} deep: flatten it, or use 'in'")
        if not (
            isinstance(branches, list)
            and 0 < len(branches) <= MAX_IN
            and all(isinstance(branch, dict) and branch for branch in branches)
        ):
            raise BadArguments(
                f"'or' takes a list of 1 to {MAX_IN} conditions, none of them empty: "
                '{"or": [{"field": value}, {"field": {"gt": value}}]}'
            )
        return f"({joined('OR', [self._all_of(branch, depth) for branch in branches])})"

    def _test(self, field: Field, operator: str, value: object) -> str:
        if value is None:
            if operator not in ("eq", "neq"):
                raise ValueError("null goes with eq (absent) or neq (present)")
            # An empty list is absent too, and has no caseless text.
            is_list = field.kind is Kind.LIST
            column = field.caseless_column if is_list else self._obj.sort_column(field)
            return f"{column} IS NULL" if operator == "eq" else f"{column} IS NOT NULL"
        if field is RAW:
            raise ValueError("raw is not filtered; use the other fields, or search")
        if operator == "contains":
            return self._contains(field, value)
        if field.kind not in READERS:
            raise ValueError('use {"contains": text}, or null')
        if field.kind in TIMES:
            value = resolve_dates(value, self._now, self._zone)
            if field.day_of == self._obj.primary_time.name and _is_date(value):
                field = self._obj.primary_time  # That whole day has the same rows, and an index.
        elif self._any_case and operator in ("eq", "in") and (loose := self._loose(field, value)):
            return loose
        if operator == "in":
            return self._one_of(field, value)
        if operator not in ORDERINGS and isinstance(value, list):
            raise ValueError('for any of several values, use {"in": [...]}')
        if not isinstance(operand := self._read(field, value), Span):
            self.params.append(operand)
            sql = f"{field.column} {ORDERINGS.get(operator, '=')} ?"
        elif operator in ORDERINGS:
            sql = self._beyond(field, operator, operand)
        else:
            sql = self._within(field, operand)
        return f"({sql}) IS NOT 1" if operator == "neq" else sql

    def _loose(self, field: Field, value: object) -> str | None:
        """Compiles an equality that ignores case, if that could match more."""
        values = value if isinstance(value, list) else [value]
        texts = [caseless(storable(each)) for each in values if isinstance(each, str)]
        # Nobody types an id, and without its index the test would read every row.
        is_id = field is ID or field.name.endswith("_id")
        if field.kind is not Kind.TEXT or (texts == values if field.lower_case else is_id):
            return None
        self.loosened[field.name] = field
        self.params += texts
        among = f"IN ({','.join('?' * len(texts))})"
        if field.name in self._obj.any_case_fields:
            return f"{field.any_case_key} {among} AND +{field.column} NOT NULL"
        return f"{field.caseless_sql} {among}"

    def _read(self, field: Field, value: object) -> Stored | Span:
        """Turns a value into what the field's sort column holds."""
        operand = READERS[field.kind](value, self._zone)
        return in_seconds(operand) if field.name in self._obj.in_seconds else operand

    def _bind_bounds(self, field: Field, *bounds: Stored) -> None:
        self.params += bounds
        if self._obj.rolled_up_by and field.name in self._obj.in_seconds:
            self.splits_days |= not all(starts_day(int(each), self._zone) for each in bounds)

    def _beyond(self, field: Field, operator: str, span: Span) -> str:
        self._bind_bounds(field, span.first if operator in ("gte", "lt") else span.after)
        column = self._obj.sort_column(field)
        return f"{column} >= ?" if operator in ("gt", "gte") else f"{column} < ?"

    def _within(self, field: Field, span: Span) -> str:
        if field.kind is Kind.DATE:
            raise ValueError("a date equals no time of day; give a date such as 2026-03-02")
        self._bind_bounds(field, *span)
        column = self._obj.sort_column(field)
        return f"({column} >= ? AND {column} < ?)"

    def _one_of(self, field: Field, values: object) -> str:
        if not isinstance(values, list) or len(values) > MAX_IN:
            raise ValueError(f"give a list of at most {MAX_IN} values")
        operands = [self._read(field, each) for each in values if each is not None]
        terms = [self._within(field, each) for each in operands if isinstance(each, Span)]
        if exact := [each for each in operands if not isinstance(each, Span)]:
            self.params += exact
            terms.append(f"{field.column} IN ({','.join('?' * len(exact))})")
        if len(operands) < len(values):
            terms.append(f"{self._obj.sort_column(field)} IS NULL")
        return f"({joined('OR', terms)})" if terms else "0"

    def _contains(self, field: Field, value: object) -> str:
        if field.kind not in (Kind.TEXT, Kind.LIST, Kind.JSON):
            raise ValueError("contains is for text and lists; use eq, or gte and lte")
        needle = caseless(read_text(value, self._zone))
        if field.kind is Kind.LIST:
            if ITEM_SEPARATOR in needle:
                return "0"
            text = field.caseless_column
        elif field is ID or field is CONNECTION_ID:
            text = f"lower({field.column})"
        else:
            text = field.caseless_sql
        self.params.append(needle)
        return f"instr({text}, ?) > 0"


def _is_date(value: object) -> bool:
    return isinstance(value, str) and len(value) == len("2026-03-02")
