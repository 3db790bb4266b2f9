"""Gives a narrowed key the derived values that its own rows alone would have.

A `WITH` clause before a read shadows the table, and SQLite flattens it, so every index still
serves. It selects the key's value and then `*`: of two columns with one name, the first counts.
What SQL cannot work out there is derived beforehand, in a view that keys with like limits share.
"""

import hashlib
from functools import lru_cache
from typing import NamedTuple

from postern.core.limits import Limits
from postern.core.objects import ObjectType
from postern.core.objects.finance import RECURRING, TRANSACTION
from postern.core.objects.health import SLEEP_SESSION, WORKOUT
from postern.core.objects.mail import MESSAGE
from postern.core.renames import Renames
from postern.core.visibility import OF_A_VIEW, meets_rules

LATER_REPLIES = (
    "mail_threads own CROSS JOIN mail_threads reply ON own.message = link.message "
    "AND reply.thread = own.thread AND reply.owner_wrote_at > link.written_at "
    "CROSS JOIN mail_links sent ON sent.message = reply.message AND sent.identity != link.identity"
)
"""Joins what the owner wrote after a message, whose row of `mail_links` is named `link`."""

# A limit on a metric hides all of sleep or of workouts, or none, so it needs no view.
_VIEW_KEYS = ("finance:account", "finance:connection_id", "health:connection_id")


class Shadow(NamedTuple):
    sql: str
    params: tuple[str, ...]
    view: str | None
    """The view that must be ready before the read."""


def shadow(limits: Limits, obj: ObjectType, renames: Renames, sql: str) -> Shadow | None:
    """Gives the clause to put before a narrowed key's read, if it names a value that may differ."""
    if obj is MESSAGE and "is_answered" in sql:
        return _mail(limits, renames)
    if obj in (RECURRING, SLEEP_SESSION, WORKOUT) or (obj is TRANSACTION and "kind" in sql):
        return _from_view(limits, obj, renames)
    return None


@lru_cache(maxsize=1024)
def view_name(limits: Limits, sector: str) -> str | None:
    """Names the view that all keys with these limits in a sector share, if they need one."""
    rules = [
        sorted(rule for rule in each if rule.sector == sector and rule.key in _VIEW_KEYS)
        for each in (limits.only, limits.excepted)
    ]
    return hashlib.sha256(ascii(rules).encode()).hexdigest()[:16] if any(rules) else None


def _with(
    obj: ObjectType, select: str, params: tuple[str, ...] = (), view: str | None = None
) -> Shadow:
    return Shadow(f"WITH {obj.table} AS NOT MATERIALIZED ({select}) ", params, view)


@lru_cache(maxsize=1024)
def _mail(limits: Limits, renames: Renames) -> Shadow:
    """Hiding rows answers no message, so only those that are stored as answered are checked."""
    allowed, table = meets_rules(limits, MESSAGE, renames), f"main.{MESSAGE.table}"
    replied = (
        f"SELECT 1 FROM {LATER_REPLIES} CROSS JOIN {table} "
        f"WHERE _row = reply.message AND {allowed.sql} IS TRUE"
    )
    answered = (
        f"SELECT 1 FROM {table} CROSS JOIN mail_links link ON link.message = _row "
        f"WHERE _copy_group = stored._copy_group AND {allowed.sql} IS TRUE "
        f"AND (marked_answered OR EXISTS ({replied}))"
    )
    value = f"iif(is_answered, EXISTS ({answered}), is_answered)"
    select = f"SELECT {value} AS is_answered, * FROM {table} AS stored"
    return _with(MESSAGE, select, allowed.params * 2)


def saved_in(view: str, column: str) -> str:
    """Gives the SQL for what a view has saved about a transaction, or null."""
    own = f"transaction_row = _row AND view_name = '{view}'"
    return f"(SELECT {column} FROM finance_view_kinds WHERE {own})"


def kind_in(view: str) -> str:
    return f"coalesce({saved_in(view, 'own_kind')}, iif(amount > 0, 'income', 'spending'))"


@lru_cache(maxsize=1024)
def _from_view(limits: Limits, obj: ObjectType, renames: Renames) -> Shadow | None:
    if (view := view_name(limits, obj.sector)) is None:
        return None
    table = f"main.{obj.table}"
    if obj is TRANSACTION:
        return _with(obj, f"SELECT {kind_in(view)} AS kind, * FROM {table}", view=view)
    if obj is WORKOUT:
        cells = "own_group AS _copy_group, coalesce(own_rank, 0) AS _copy_rank"
        ranks = f"health_view_ranks ON workout_row = _row AND view_name = '{view}'"
        return _with(obj, f"SELECT {cells}, * FROM {table} LEFT JOIN {ranks}", view=view)
    # The household's hidden rows stay in, so that the ledger can say why a read by id failed.
    allowed = meets_rules(limits, obj, renames)
    own = f"iif({OF_A_VIEW}, id GLOB '{view}/*', {allowed.sql} IS NOT TRUE)"
    select = f"SELECT substr(id, {OF_A_VIEW} + 1) AS id, * FROM {table} WHERE {own}"
    return _with(obj, select, allowed.params, view)
