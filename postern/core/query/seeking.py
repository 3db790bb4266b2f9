"""Chooses the index that finds a query's rows, and words the conditions so that SQLite takes it.

SQLite has no statistics here, so to it every equality is as good as another. It seeks by no
condition that is wrapped in `IS TRUE`.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from postern.core.objects import Kind, ObjectType
from postern.core.objects.model import CHANGED_AT, ID

# Nearly all rows are spending, so this index is worth its lookups only where it ends a page early.
_ONLY_FOR_PAGES = "kind"
_NONE = frozenset[str]()

Equalities = Iterable[tuple[str, bool | None]]
"""The items of `ConditionCompiler.equalities`."""

Start = Literal["index", "hits", "walk", "changes"]
"""Where a read finds its candidates: in the index, among its search's hits, in the index even for
a search, or among the rows that meet its conditions on `changed_at`."""


class Seek(NamedTuple):
    fields: tuple[str, ...] = ()
    """The fields whose conditions the index serves."""
    literal: str = "1"
    """A partial index serves only a statement that repeats its condition."""
    is_narrow: bool = False
    """Whether it is likely to find fewer rows than the index of a key's limit would."""


@cache
def _seeks(obj: ObjectType) -> list[Seek]:
    seeks = [Seek((ID.name,), is_narrow=True)]
    for index in obj.indexes:
        names = [each.removeprefix("not ") for each in index]
        if fields := tuple(n for n in names if n not in (obj.primary_time.name, "-id")):
            literal = index[0] if obj.fields[fields[0]].kind is Kind.BOOLEAN else "1"
            seeks.append(Seek(fields, literal, fields[0] not in obj.broad_fields))
    return seeks


@cache
def _indexed(obj: ObjectType) -> frozenset[str]:
    return frozenset(name for seek in _seeks(obj) for name in seek.fields)


def best_seek(obj: ObjectType, equalities: Equalities, *, is_page: bool) -> Seek:
    """Gives the first index that the conditions fit. `is_page` means in order of time."""
    equal = {name: value for name, value in equalities if is_page or name != _ONLY_FOR_PAGES}
    for seek in _seeks(obj):
        if all(name in equal for name in seek.fields) and (
            seek.literal == "1" or equal[seek.fields[0]] is (seek.literal == seek.fields[0])
        ):
            return seek
    return Seek()


def first_order(obj: ObjectType, arguments: Mapping[str, Any]) -> str | None:
    """Names the field that the rows are first ordered by, before `orderBy` has been checked."""
    if "aggregate" in arguments:
        return None
    if not (order_by := arguments.get("orderBy")):
        return obj.primary_time.name
    name = order_by[0].get("field") if isinstance(order_by[0], dict) else None
    return name if isinstance(name, str) and name in obj.fields else None


def steer(
    obj: ObjectType,
    arguments: Mapping[str, Any],
    terms: Mapping[str, str],
    equalities: Equalities,
    start: Start,
) -> tuple[str, Seek]:
    """Joins each field's SQL, and tells which index that leads SQLite to."""
    where, order = arguments.get("where", {}), first_order(obj, arguments)
    in_or = frozenset(_named_in(where["or"])) if "or" in where else _NONE
    wording, seek = _wording(obj, tuple(terms), tuple(equalities), in_or, order, start)
    return wording.format(*terms.values()), seek


@lru_cache(maxsize=256)
def _wording(
    obj: ObjectType,
    names: tuple[str, ...],
    equalities: Equalities,
    in_or: frozenset[str],
    order: str | None,
    start: Start,
) -> tuple[str, Seek]:
    """Does the work of `steer` from the query's shape alone, with `{}` for each name's SQL."""
    is_page = order == obj.primary_time.name
    seek = best_seek(obj, equalities, is_page=is_page)
    is_poll = order == CHANGED_AT.name and CHANGED_AT.name in names
    if (start in ("hits", "changes") or is_poll) and obj.lookup_fields.isdisjoint(seek.fields):
        seek = Seek(is_narrow=True)
    steered = [] if seek.literal == "1" else [seek.literal]
    listed = [CHANGED_AT.name] if start == "changes" else []
    if seek == Seek() and order in _indexed(obj):
        # SQLite would rather walk the whole index that has this order than sort a range of time.
        time = obj.primary_time.name
        listed += [each.name for each in obj.own_fields if time in (each.name, each.day_of)]
    for name in names:
        named = in_or if name == "or" else {name}
        if name in listed:
            steered.append(f"_row IN (SELECT _row FROM {obj.table} WHERE {{}})")
        elif name in seek.fields or named.isdisjoint(_indexed(obj)):
            steered.append("{}")
        else:
            # An `or` over several indexes sorts all that they find, where a page could end early.
            is_safe = len(named) == 1 or not is_page or named <= obj.lookup_fields
            may_seek = name == "or" and seek == Seek() and is_safe
            steered.append("{}" if may_seek else "({}) IS TRUE")
    if seek == Seek() and in_or and in_or <= obj.lookup_fields:
        seek = Seek(is_narrow=True)
    return " AND ".join(steered) or "1", seek


def from_changes(obj: ObjectType, terms: Mapping[str, str]) -> str:
    """Joins each field's SQL for a packed object, so that only the changed rows are read."""
    listed = f"_row IN (SELECT _row FROM {obj.table} WHERE {{}})"
    return " AND ".join(
        (listed if name == CHANGED_AT.name else "({}) IS TRUE").format(sql)
        for name, sql in terms.items()
    )


def _named_in(branches: list[dict[str, Any]]) -> set[str]:
    return {
        each
        for branch in branches
        for name, test in branch.items()
        for each in (_named_in(test) if name == "or" else [name])
    }
