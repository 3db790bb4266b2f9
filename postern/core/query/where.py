"""Joins a query's `where`, its `search` and what its key may see into one condition of SQL."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from postern.core.errors import BadArguments
from postern.core.objects import ObjectType, passages
from postern.core.objects.calendar import OCCURRENCE
from postern.core.query.conditions import ORDERINGS, ConditionCompiler
from postern.core.query.events import EventFinder, has_words
from postern.core.query.extent import holds, time_range
from postern.core.query.hits import has_hits
from postern.core.query.operands import Stored
from postern.core.query.seeking import Start, from_changes, steer
from postern.core.records import Notice
from postern.core.row_access import BY_FOLDER, RowAccess
from postern.core.text import search_terms
from postern.core.times import format_instant
from postern.core.visibility import Condition, best_copy

MAX_SEARCH = 1_000
_NO_SEARCH = Condition("")


class Filter:
    """The rows that a query is about: `sql` is a condition on `source`, with `params`."""

    __slots__ = (
        *("_any_case", "_asked", "_given", "_now", "_obj", "_where", "_zone"),
        *("conditions", "events", "folders", "params", "source", "sql", "words"),
    )

    def __init__(
        self,
        obj: ObjectType,
        arguments: Mapping[str, Any],
        zone: ZoneInfo,
        access: RowAccess,
        now: float,
        any_case: bool = False,
        start: Start | None = None,
        runs: str | None = None,
    ) -> None:
        """`start` says where to find the rows, and `runs` narrows a search: see `newest.py`."""
        self._obj, self._zone, self._now, self._any_case = obj, zone, now, any_case
        self._given = arguments, access
        self._where: dict[str, Any] = arguments.get("where", {})
        self.conditions = ConditionCompiler(obj, zone, now, any_case)
        """Tells what `where` looks at."""
        self.words: list[str] = []
        """What the search looks for."""
        terms = self.conditions.terms(self._where)
        search = arguments.get("search", "").strip()
        searched = self._search(search, start, runs) if search else _NO_SEARCH
        own, params = " AND ".join(terms.values()) or "1", self.conditions.params
        params += searched.params
        self._asked = own + searched.sql, params
        # IS TRUE keeps SQLite from walking the index of a limit when there is a shorter way.
        is_lookup = not obj.lookup_fields.isdisjoint(terms)
        is_lookup |= bool(search) and obj is not OCCURRENCE
        if obj.grows_large and terms:
            start = start or ("hits" if search else "index")
            own, seek = steer(obj, arguments, terms, self.conditions.equalities.items(), start)
            # Unread or flagged mail is likely to be less than a folder's.
            is_lookup |= seek.is_narrow or (seek.literal != "1" and access.by_folder is not None)
        elif start == "changes" and not is_lookup:
            own, is_lookup = from_changes(obj, terms), True
        found = access if is_lookup else access.by_folder or access
        self.source = obj.table if found is access else BY_FOLDER
        self.folders = found.folders
        rival = obj.copies_differ_in and access.allowed and self._in_place(access.allowed, searched)
        visible = best_copy(obj, found.allowed, rival) if rival and found.allowed else found.visible
        shown = f"({visible.sql}) IS TRUE" if is_lookup else visible.sql
        self.sql, self.params = f"{own}{searched.sql} AND {shown}", [*params, *visible.params]
        self.events: EventFinder | None = None
        """Has the rows' own test, where `sql` also lists the candidates for it."""
        if obj is OCCURRENCE and not is_lookup:
            self._list_events()

    def _list_events(self) -> None:
        if EventFinder.may_help(self.conditions.fields, self.words, self.sql):
            test = Condition(self.sql, tuple(self.params))
            self.events = EventFinder(test, self._where, self.words, self._now, self._zone)
            self.sql, params = self.events.all_rows(test)
            self.params = list(params)

    def asked(self) -> tuple[str, list[Stored]]:
        """Gives the caller's own conditions, to which a cursor is tied."""
        if not self._obj.in_seconds:
            return self._asked
        arguments, access = self._given  # A cursor is the same however times are stored.
        return Filter(self._obj.as_text, arguments, self._zone, access, self._now).asked()

    def again(self, start: Start, runs: str | None) -> "Filter":
        """Compiles the same query to find its rows in another way."""
        arguments, access = self._given
        return Filter(self._obj, arguments, self._zone, access, self._now, False, start, runs)

    def of_all_rows(self, where: Mapping[str, Any]) -> "Filter":
        """Compiles other conditions, over rows that this reader may not see too."""
        return Filter(self._obj, {"where": where}, self._zone, RowAccess(Condition()), self._now)

    def time_range(self) -> tuple[str | None, str | None]:
        return time_range(self._obj, self._where, self._zone, self._now)

    def heeds(self, notice: Notice) -> bool:
        """Tells whether a warning concerns the query. A range with no end runs until now."""
        earliest, latest = self.time_range()
        if notice.after is None:
            return notice.concerns(earliest, latest)
        now = format_instant(self._now)
        latest = latest or (earliest and now)
        if self._obj.sector != "calendar":  # Elsewhere no row is missing from the future.
            earliest, latest = earliest and min(earliest, now), latest and min(latest, now)
        is_left_out = holds(self._where, notice.about or {}) is False
        return not is_left_out and notice.concerns(earliest, latest)

    def fixes(self, name: str) -> bool:
        """Tells whether a condition outside any `or` gives this text field one value."""
        return isinstance(self._where.get(name), str)

    def bounds(self, name: str) -> bool:
        """Tells whether a range outside any `or` already leaves out rows without this field."""
        return any(
            name in (each, self._obj.fields[each].day_of) and not ORDERINGS.keys().isdisjoint(test)
            for each, test in self._where.items()
            if isinstance(test, dict) and each != "not"
        )

    def _in_place(self, allowed: Condition, searched: Condition) -> Condition | None:
        """Matches the copies in the place that the caller asks about, if it asks about one.

        Other conditions choose no copy, or a stale one could answer for a message as it is now.
        """
        names = self._obj.copies_differ_in
        place = {name: test for name, test in self._where.items() if _mentions({name: test}, names)}
        if not (place or searched.sql):
            return None
        access = RowAccess(allowed)
        own = Filter(self._obj, {"where": place}, self._zone, access, self._now, self._any_case)
        sql, params = own.events.test if own.events else (own.sql, own.params)
        return Condition(sql + searched.sql, (*params, *searched.params))

    def _search(self, search: str, start: Start | None, runs: str | None) -> Condition:
        """Compiles a search, as text to put after the other conditions."""
        if not self._obj.searchable:
            raise BadArguments(
                f"{self._obj.key} has no searchable fields: use where, with eq or contains"
            )
        if len(search) > MAX_SEARCH:
            raise BadArguments(
                f"search takes at most {MAX_SEARCH:,} characters: give a few words", field="search"
            )
        self.words = list(dict.fromkeys(search_terms(search)))
        if not self.words:
            sql, params = Condition("0")
        elif self._obj is OCCURRENCE:
            sql, params = has_words(self.words)
        else:
            sql, params = has_hits(self._obj, self.words, runs)
            if self._obj.has_passages:
                self.conditions.long_fields.update(passages.FIRST_ID)
        return Condition(f" AND ({sql}) IS TRUE" if start == "walk" else f" AND {sql}", params)


def _mentions(where: Mapping[str, Any], names: tuple[str, ...]) -> bool:
    inner = [*where.get("or", ()), *([where["not"]] if "not" in where else ())]
    return not where.keys().isdisjoint(names) or any(_mentions(each, names) for each in inner)
