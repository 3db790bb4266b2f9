"""The two tools that read the cache."""

# Otherwise each call would evaluate the annotations of the functions that it defines.
from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from postern.core.errors import SourceFailed, quoted
from postern.core.freshness import worst_freshness
from postern.core.objects import OBJECTS, ObjectType, object_for
from postern.core.objects.model import CHANGED_AT
from postern.core.query import Plan, plan_other_case, plan_query, plan_record
from postern.core.query.excerpts import Excerpts
from postern.core.query.missing_text import plan_missing, warnings_of
from postern.core.query.newest import Found, Newest, Reads, Rows, may_help
from postern.core.query.page import FORMATS, MAX_BYTES, MAX_CHARACTERS, MAX_LIMIT, MCP_CHARACTERS
from postern.core.query.rows import RowsPlan
from postern.core.services import MaybeAwaitable, then
from postern.core.tools.long_text import OFFSET, one_part
from postern.core.tools.tool import Answer, Call, Param, Tool
from postern.core.views import shadow
from postern.core.visibility import Condition

MAX_WARNINGS = 5
CUT_SHORT = "this page stops before 2 MiB, short of limit: go on from its count, or use next_cursor"
NO_BODY = "this message's text is not cached: fetch_live with its id reads the body"
NO_ATTACHMENT_TEXT = "the text of this message's attachments is not cached"
NOT_LOADED = (
    "Postern has not loaded the house since it started, so it knows no entity and this says "
    "nothing about the house; describe_context shows the state of the connection"
)


def _not_loaded(call: Call, obj: ObjectType) -> bool:
    """Tells whether the cache is empty only because its connection has yet to fill it."""
    return not call.services.readers[obj.sector].loaded and bool(call.connections(obj.sector))


def _read(
    call: Call, obj: ObjectType, sql: str, params: Sequence[Any], most_bytes: int | None = None
) -> MaybeAwaitable[Rows]:
    """Runs a read of an object's fields, with the derived values that this key may have."""
    services, agent = call.services, call.caller.agent
    reader, limits = services.readers[obj.sector], agent.limits
    if obj.sector in limits.narrowed and (own := shadow(limits, obj, services.names.renames, sql)):
        sql, params = own.sql + sql, (*own.params, *params)
        if own.view:
            ready = services.await_view(obj.sector, own.view)
            return then(ready, lambda _: reader.read(sql, params, agent.name, most_bytes))
    return reader.read(sql, params, agent.name, most_bytes)


def _read_all(call: Call, obj: ObjectType, reads: Reads, read: Condition) -> MaybeAwaitable[Found]:
    """Runs `read`, and then each read that follows from it."""

    def go_on(rows: Rows) -> MaybeAwaitable[Found]:
        try:
            following = reads.send(rows)
        except StopIteration as end:
            return cast("Found", end.value)
        return _read_all(call, obj, reads, following)

    return then(_read(call, obj, read.sql, read.params, MAX_BYTES), go_on)


def _query(call: Call) -> MaybeAwaitable[Answer]:
    arguments = call.arguments
    obj = object_for(arguments["sector"])
    size = MAX_CHARACTERS if call.caller.via in ("rest", "owner") else MCP_CHARACTERS
    plan = plan_query(obj, arguments, call.services.zone, call.row_access(obj), call.at, size)
    if obj.has_passages and (plan.filter.conditions.long_fields or "select" in call.arguments):
        return _read_with_text(call, obj, plan)
    return _read_page(call, obj, plan)


def _read_page(call: Call, obj: ObjectType, plan: Plan) -> MaybeAwaitable[Answer]:
    finish = partial(_finish, call, obj, plan, _not_loaded(call, obj))
    is_plain = not (plan.filter.words or CHANGED_AT.name in plan.filter.conditions.fields)
    if is_plain or not isinstance(plan, RowsPlan):
        return then(_read(call, obj, plan.sql, plan.params, MAX_BYTES), finish)
    return _search_or_poll(call, obj, plan, finish)


def _search_or_poll(
    call: Call, obj: ObjectType, plan: RowsPlan, finish: Callable[..., MaybeAwaitable[Answer]]
) -> MaybeAwaitable[Answer]:
    def answer(rows: Rows, runs: str | None = None) -> MaybeAwaitable[Answer]:
        if not (obj.has_passages and plan.filter.words):
            return finish(rows)
        return then(_with_excerpts(call, obj, plan, rows, runs), partial(finish, rows))

    if may_help(obj, call.arguments, plan):
        reads = Newest(obj, call.arguments, plan).reads()
        return then(_read_all(call, obj, reads, next(reads)), lambda found: answer(*found))
    return then(_read(call, obj, plan.sql, plan.params, MAX_BYTES), answer)


def _finish(
    call: Call,
    obj: ObjectType,
    plan: Plan,
    not_loaded: bool,
    rows: Rows,
    page: Answer | None = None,
) -> MaybeAwaitable[Answer]:
    """Makes the page unless it is given, and adds its freshness and warnings."""
    services, page = call.services, page or plan.answer(rows)
    page["freshness"] = worst_freshness(call.connections(obj.sector), services.clock.now())
    notices = services.notices.about(obj, call.caller.agent.limits, services.names.renames)
    if notices and (warnings := [n.text for n in notices if plan.filter.heeds(n)]):
        page["warnings"] = warnings[:MAX_WARNINGS]
    if page["has_more"] and page["count"] < min(call.arguments.get("limit", 0), MAX_LIMIT):
        page["warnings"] = [*page.get("warnings", ()), CUT_SHORT]
    if not_loaded:
        page["warnings"] = [NOT_LOADED]
        # The stored health speaks of the last run until the connection's actor has started.
        if page["freshness"] and page["freshness"]["state"] == "ok":
            page["freshness"]["state"] = "syncing"
    call.result_count = page["count"]
    return page if plan.matched(rows) else _warn_of_case(call, obj, page)


def _with_excerpts(
    call: Call, obj: ObjectType, plan: RowsPlan, rows: Rows, runs: str | None
) -> MaybeAwaitable[Answer]:
    """Makes the page of a search of mail, with an excerpt in each row."""
    if not rows:
        return plan.answer(rows, {})
    excerpts = Excerpts(obj, plan.filter.words)
    reader = call.services.readers[obj.sector]
    read = reader.read(*excerpts.plan(plan.ids(rows), runs), call.caller.agent.name)
    return then(read, lambda found: plan.answer(rows, excerpts.answer(found)))


def _read_with_text(call: Call, obj: ObjectType, plan: Plan) -> MaybeAwaitable[Answer]:
    """Reads a page, and warns if a field that it needs has yet to be fetched for a visible row."""
    needed = {*plan.filter.conditions.long_fields, *map(str, call.arguments.get("select", ()))}
    if not (fields := [f.name for f in obj.later_fields if f.in_passages and f.name in needed]):
        return _read_page(call, obj, plan)

    def warn(missing: Rows, page: Answer) -> Answer:
        if warnings := list(warnings_of(missing))[:MAX_WARNINGS]:
            page["warnings"] = [*page.get("warnings", ()), *warnings]
        return page

    # This is read first, so that text which arrives between the two reads hides no gap.
    gaps = plan_missing(obj, fields, call.visible(obj))
    read = call.services.readers[obj.sector].read(*gaps, call.caller.agent.name)
    return then(read, lambda missing: then(_read_page(call, obj, plan), partial(warn, missing)))


def _warn_of_case(call: Call, obj: ObjectType, page: Answer) -> MaybeAwaitable[Answer]:
    """Adds a warning to an empty answer, if a row would match in another letter case."""
    services, arguments = call.services, call.arguments
    if arguments.get("cursor") or arguments.get("offset"):
        return page
    if not (plan := plan_other_case(obj, arguments, services.zone, call.row_access(obj), call.at)):
        return page
    names, read = plan

    def warn(rows: Rows) -> Answer:
        for row in rows:
            stored = ", ".join(f"{n} {quoted(v)}" for n, v in zip(names, row, strict=True) if v)
            text = f"nothing matched, as equality counts letter case; a row has {stored}"
            page["warnings"] = [*page.get("warnings", ()), text]
        return page

    return then(_read(call, obj, read.sql, read.params), warn)


def read_record(call: Call, obj: ObjectType, record_id: str) -> MaybeAwaitable[Answer]:
    if _not_loaded(call, obj):
        raise SourceFailed(NOT_LOADED)
    plan = plan_record(obj, record_id, call.row_access(obj).allowed)
    return then(_read(call, obj, plan.sql, plan.params), plan.answer)


def _get_record(call: Call) -> MaybeAwaitable[Answer]:
    call.result_count = 1
    obj, offset = object_for(call.arguments["sector"]), call.arguments.get("offset", 0)

    def answer(record: Answer) -> Answer:
        part = one_part(obj, record, offset)
        if obj.has_passages and record["body"] is None:
            part["warnings"] = [NO_BODY]
        elif obj.has_passages and record["has_attachments"] and record["attachment_text"] is None:
            part["warnings"] = [NO_ATTACHMENT_TEXT]
        return part

    return then(read_record(call, obj, call.arguments["id"]), answer)


OBJECT_KEY = Param("sector", "string", f"An object key: {', '.join(OBJECTS)}.", required=True)
_STRINGS = {"type": "array", "items": {"type": "string"}}

QUERY = Tool(
    name="query",
    title="Query the cache",
    description=(
        "Reads one object from the local cache: rows, or groups with 'aggregate'. There are no "
        "joins, so ask each object and correlate. Take field names from get_schema. 'count' is "
        "the size of this page and never a total: while 'has_more' is true, repeat the call with "
        "'cursor' set to 'next_cursor'. For totals use 'aggregate', not a sum of pages. Money is "
        "an exact decimal string, negative for money out. A bare date means that whole day in "
        "the owner's zone; results are in UTC. Heed 'freshness' and any 'warnings'."
    ),
    handler=_query,
    params=(
        OBJECT_KEY,
        Param(
            "where",
            "object",
            'Conditions, all of which must hold: {"field": value} or {"field": {"op": value}}, '
            "with op one of eq, neq, gt, gte, lt, lte, in, contains. null tests for absence. "
            '"or": [where, ...] gives alternatives, and "not": where the opposite. A date may be '
            "today, yesterday, tomorrow, -7d or +30d.",
        ),
        Param("search", "string", "Plain words, all to be found in the searchable fields."),
        Param(
            "select",
            "array",
            'Field names, as in ["amount", "merchant"]. Default: all but the bulky ones.',
            detail=_STRINGS,
        ),
        Param(
            "orderBy",
            "array",
            'As in [{"field": "amount", "dir": "desc"}]. Default: newest first, '
            'but soonest first for calendar. Groups take "value", "count" or a groupBy entry.',
            detail={
                "items": {
                    "type": "object",
                    "properties": {
                        "field": {"type": "string"},
                        "dir": {"type": "string", "enum": ["asc", "desc"]},
                    },
                    "required": ["field"],
                }
            },
        ),
        Param(
            "aggregate",
            "object",
            'As in {"fn": "sum", "field": "amount", "groupBy": ["posted_at:month"]}. groupBy '
            "takes fields, and time fields with :day, :week, :month, :quarter, :year, "
            ":weekday (1 is Monday) or :hour. Each group has its 'count' of rows too.",
            detail={
                "properties": {
                    "fn": {"type": "string", "enum": ["count", "sum", "avg", "min", "max"]},
                    "field": {"type": "string"},
                    "groupBy": _STRINGS,
                },
                "required": ["fn"],
            },
        ),
        Param(
            "limit", "integer", "Rows or groups in the page: 1 or more, 100 by default, cut to 500."
        ),
        Param("offset", "integer", "Rows or groups to skip, up to 5000. Not with cursor."),
        Param("cursor", "string", "The next_cursor of this same query's previous page."),
        Param(
            "format",
            "string",
            "csv gives one string, 'csv', in place of rows or groups: far smaller for a long list.",
            detail={"enum": list(FORMATS)},
        ),
    ),
    route=("POST", "/api/query"),
)

GET_RECORD = Tool(
    name="get_record",
    title="Get one record",
    description=(
        "Gives one whole cached record, with 'raw', which is what its source sent. Takes the 'id' "
        "from a query's row, not the source's own id or an entity_id. A long mail comes in "
        "parts: while there is a 'next_offset', call again with it as 'offset'."
    ),
    handler=_get_record,
    params=(
        OBJECT_KEY,
        Param("id", "string", "The id of a row from query.", required=True),
        OFFSET,
    ),
    route=("GET", "/api/records/{sector}/{id}"),
)
