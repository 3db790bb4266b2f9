"""Reads a page in order of time for a search or a poll, without reading all that they match.

Rows mostly arrive in order of time, or against it, so the first rows in a page's order have their
numbers in a few runs. The full-text index is asked for those runs alone, and the page stands if
it fills before that window of rows ends. Otherwise the window grows, until reading every hit is
cheaper. For a word between rare and common, the rows are walked in order and looked for among its
hits. Costs are counted in hits read, and decide only how the answer is found.
"""

from collections.abc import Generator, Iterable, Mapping
from typing import Any, NamedTuple

import orjson

from postern.core.objects import ObjectType
from postern.core.objects.model import CHANGED_AT
from postern.core.query.hits import text_indexes, text_queries
from postern.core.query.rows import RowsPlan
from postern.core.query.seeking import Start, best_seek, first_order
from postern.core.query.where import Filter
from postern.core.visibility import Condition

FEW = 128
"""So many hits or changed rows are read whole."""
SMALLEST_WINDOW = 64
RUN_COST = 100
"""Opening the full-text index costs as much as reading this many hits."""
ROWS_FOR_A_HIT = 2
"""Listing this many rows of a window costs as much as reading a hit."""
LISTED_HIT_COST, WALKED_ROW_COST = 0.2, 0.08
_MOST_CHANGES = 2_000

Rows = list[tuple[Any, ...]]


class Found(NamedTuple):
    rows: Rows
    runs: str | None = None
    """Runs of row numbers that hold these rows, if a search was narrowed to them."""


Reads = Generator[Condition, Rows, Found]
"""Yields each statement, and is sent its rows."""


class _Hits(NamedTuple):
    rows: list[int] | None
    """Where they all are, if they are few."""
    density: float
    """About how many there are for each row."""


def may_help(obj: ObjectType, arguments: Mapping[str, Any], plan: RowsPlan) -> bool:
    is_poll = CHANGED_AT.name in arguments.get("where", ())
    return (
        (is_poll if obj.packed_in else obj.grows_large and (is_poll or bool(plan.filter.words)))
        and first_order(obj, arguments) == obj.primary_time.name
        and (plan.position is None or plan.position[0] is not None)
    )


class Newest:
    def __init__(self, obj: ObjectType, arguments: Mapping[str, Any], plan: RowsPlan) -> None:
        self._obj, self._plan = obj, plan
        self._where: Mapping[str, Any] = arguments.get("where", {})

    def reads(self) -> Reads:
        if self._plan.filter.words and self._obj.grows_large:
            return (yield from self._search())
        changes = self._only([CHANGED_AT.name])
        sql = f"SELECT 1 FROM {self._obj.table} WHERE {changes.sql} LIMIT 1 OFFSET {_MOST_CHANGES}"
        is_bounded = self._plan.filter.bounds(CHANGED_AT.name)
        is_few = is_bounded and not (yield Condition(sql, tuple(changes.params)))
        return Found((yield self._statement("changes" if is_few else "index")))

    def _search(self) -> Reads:
        plan, bound = self._plan, FEW
        span, hits = yield from self._count(bound)
        common = [each.density for each in hits if each.rows is None]
        if not common:
            return Found((yield Condition(plan.sql, plan.params)))
        density = sum(common) / len(common)
        budget = density * span
        if rare := [each.rows for each in hits if each.rows is not None]:
            runs, cost = _runs(set.intersection(*map(set, rare)), density)
            if cost < budget:
                return Found((yield self._statement("hits", runs)), runs)
            return Found((yield Condition(plan.sql, plan.params)))
        size = max(SMALLEST_WINDOW, int(1.6 * plan.wanted / min(*common, 1)))
        walk = LISTED_HIT_COST * budget + WALKED_ROW_COST * size
        # A walk may not fill either, and a small window is cheap at any size of table.
        if size > 4 * ROWS_FOR_A_HIT * bound and walk < min(0.7 * budget, size / ROWS_FOR_A_HIT):
            if (walked := (yield from self._walk(size * 3 // 2))) is not None:
                return Found(walked)
            size *= 4
        # A window is listed only if it would be worth reading as one run.
        while (budget := budget - size / ROWS_FOR_A_HIT) > 2 * (RUN_COST + size * density):
            if size > 4 * ROWS_FOR_A_HIT * bound:
                # The first hits may have stood closer together than the rest do.
                _, hits = yield from self._count(bound := size // ROWS_FOR_A_HIT)
                if all(each.rows is not None for each in hits):
                    return Found((yield Condition(plan.sql, plan.params)))
            ((count, timed, edge, numbers),) = yield self._window(size)
            runs, cost = _runs(orjson.loads(f"[{numbers or ''}]"), density)
            # A window that may not fill is a bet, so it must cost well under what it could save.
            if 2 * cost > budget:
                break
            budget -= cost
            rows = yield self._statement("hits", runs)
            has_all = count < size and (plan.position is None or self._is_bounded())
            if has_all or (plan.is_full(rows) and self._is_before(rows[-1], edge, count < size)):
                return Found(rows, runs)
            if timed < size:
                break
            size *= 4
        return Found((yield self._statement("index")))

    def _count(self, bound: int) -> Generator[Condition, Rows, tuple[int, list[_Hits]]]:
        """Reads each word's first hits. Also gives the span of the table's row numbers."""
        obj, indexes = self._obj, text_indexes(self._obj)
        lists = ", ".join(
            f"(SELECT json_group_array(hit) FROM (SELECT rowid / {ids} AS hit FROM {index} "
            f"WHERE {index} MATCH word.value LIMIT ?))"
            for index, ids in indexes
        )
        ends = ", ".join(f"(SELECT {end}(_row) FROM {obj.table})" for end in ("min", "max"))
        queries = orjson.dumps(text_queries(obj, self._plan.filter.words)).decode()
        sql = f"SELECT {ends}, {lists} FROM json_each(?) AS word"
        span, hits = 0, []
        for first, last, *texts in (yield Condition(sql, (*[bound] * len(indexes), queries))):
            span, found = (last or 0) - (first or 0) + 1, [orjson.loads(each) for each in texts]
            density = sum(
                len(set(each)) / max(each[-1] - first + 1 if len(each) == bound else span, 1)
                for each in found
            )
            is_few = all(len(each) < bound for each in found)
            hits.append(_Hits([n for each in found for n in each] if is_few else None, density))
        return span, hits

    def _walk(self, size: int) -> Generator[Condition, Rows, Rows | None]:
        """Reads the page from the first rows in order, or gives None if they do not fill it."""
        plan, time = self._plan, self._obj.primary_time.column
        source, params = self._in_order()
        found = yield Condition(f"SELECT {time} FROM {source} LIMIT 1 OFFSET ?", (*params, size))
        walk, edge = plan.filter.again("walk", None), found[0][0] if found else None
        if edge is not None:
            walk.sql = f"{time} {'>=' if plan.descends else '<='} ? AND {walk.sql}"
            walk.params.insert(0, edge)
        rows = yield plan.statement(walk)
        return rows if edge is None or plan.is_full(rows) else None

    def _in_order(self) -> Condition:
        """Gives what follows FROM in a read of the rows that one index can find alone."""
        obj, plan, time = self._obj, self._plan, self._obj.primary_time.column
        times = [each.name for each in obj.own_fields if time in (each.name, each.day_of)]
        seek = best_seek(obj, plan.filter.conditions.equalities.items(), is_page=True)
        rows = self._only([*times, *seek.fields])
        where, params = rows.sql, list[Any](rows.params)
        if plan.position is not None:
            where = f"{time} {'<=' if plan.descends else '>='} ? AND {where}"
            params = [plan.position[0], *params]
        order = "DESC" if plan.descends else "NULLS LAST"
        return Condition(f"{obj.table} WHERE {where} ORDER BY {time} {order}", tuple(params))

    def _window(self, size: int) -> Condition:
        """Compiles a read that sums up the first rows in order."""
        obj, time = self._obj, self._obj.primary_time.column
        source, params = self._in_order()
        number, rank = "number", "0"
        if obj.has_copies:  # A lesser copy is shown only if no better one has the words.
            group = f"SELECT _copy_group FROM {obj.table} WHERE _row = number"
            copies = f"SELECT group_concat(_row) FROM {obj.table} WHERE _copy_group = ({group})"
            number, rank = f"iif(place, coalesce(({copies}), number), number)", "_copy_rank"
        edge = "min" if self._plan.descends else "max"
        sql = (
            f"SELECT count(*), count(at), {edge}(at), group_concat({number}) FROM ("
            f"SELECT _row AS number, {time} AS at, {rank} AS place FROM {source} LIMIT ?)"
        )
        return Condition(sql, (*params, size))

    def _is_bounded(self) -> bool:
        return self._plan.filter.bounds(self._obj.primary_time.name)

    def _is_before(self, row: tuple[Any, ...], edge: str | None, has_all_times: bool) -> bool:
        """Tells whether the window holds every row that sorts up to this one."""
        if (time := self._plan.first_key(row)) is None or edge is None:
            return False
        return has_all_times or bool(time > edge if self._plan.descends else time < edge)

    def _only(self, names: Iterable[str]) -> Filter:
        where = {name: self._where[name] for name in names if name in self._where}
        return self._plan.filter.of_all_rows(where)

    def _statement(self, start: Start, runs: str | None = None) -> Condition:
        return self._plan.statement(self._plan.filter.again(start, runs))


def _runs(numbers: Iterable[int], density: float) -> tuple[str, float]:
    """Covers row numbers with runs, joining two if the gap is cheaper to read. Gives their cost."""
    widest, runs = RUN_COST / density, list[list[int]]()
    ordered = sorted(set(numbers))
    if ordered and ordered[-1] - ordered[0] - len(ordered) < widest:  # No gap can be wider.
        runs, ordered = [[ordered[0], ordered[-1]]], []
    for number in ordered:
        if runs and number - runs[-1][1] <= widest:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    cost = sum(RUN_COST + (last - first + 1) * density for first, last in runs)
    return orjson.dumps(runs).decode(), cost
