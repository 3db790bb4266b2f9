"""Gives the query compiler the visibility predicate, in each form that a read may need.

A message with Gmail's labels is in several folders, so no index of its table can find one folder's
mail. The table `mail_folders` lists each message under each of its names, and triggers keep it so.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import orjson

from postern.core.limits import NOTHING, LimitRule, Limits
from postern.core.objects import ObjectType
from postern.core.objects.mail import MESSAGE
from postern.core.renames import Renames
from postern.core.visibility import (
    Condition,
    allowed_copies,
    among,
    best_copy,
    combine,
    in_shown_account,
    not_hidden,
    visible,
)

FOLDER_KEY = "mail:folder_name"
_SENDER_KEY = "mail:from_address"
# Of two columns with one name the first counts, so the list's index serves a range and the order.
BY_FOLDER = (
    "(SELECT name AS _folder, filed.received_at, filed.id, mail.* FROM mail_folders AS filed "
    f"CROSS JOIN {MESSAGE.table} AS mail ON _row = message) AS {MESSAGE.table}"
)
"""Stands for the table of mail after FROM. It has each message once for each `_folder`."""


class RowAccess(NamedTuple):
    visible: Condition
    allowed: Condition | None = None
    """`visible` with the lesser copies left in. Without it, a query chooses no copy."""
    by_folder: "RowAccess | None" = None
    """The same rows for a read from `BY_FOLDER`, if the key is limited to folders."""
    folders: str | None = None
    """In `by_folder`, a JSON list of the values of `_folder`, if there are several."""


def row_access(limits: Limits, obj: ObjectType, renames: Renames) -> RowAccess:
    return _narrowed(limits, obj, renames) if obj.sector in limits.narrowed else full_access(obj)


@cache
def full_access(obj: ObjectType) -> RowAccess:
    return RowAccess(not_hidden(obj), in_shown_account(obj))


@lru_cache(maxsize=1024)
def _narrowed(limits: Limits, obj: ObjectType, renames: Renames) -> RowAccess:
    by_folder = _by_folder(limits, renames) if obj is MESSAGE else None
    return RowAccess(visible(limits, obj, renames), allowed_copies(limits, obj, renames), by_folder)


def _by_folder(limits: Limits, renames: Renames) -> RowAccess | None:
    if not (rules := {rule for rule in limits.only if rule.key == FOLDER_KEY}):
        return None
    if any(rule.key == _SENDER_KEY for rule in limits.only):
        return None  # The senders' index is likely to find fewer rows.
    names = listed_names(rules, renames, hides=False)
    allowed = allowed_copies(limits, MESSAGE, renames)
    tests, folders = [among("_folder", names), allowed], None
    if not any(map(renames.connections, rules)):
        # The list alone decides these rules.
        tests[1] = allowed_copies(replace(limits, only=limits.only - rules), MESSAGE, renames)
    if len(names) > 1:
        listed, folders = among("+name", names), orjson.dumps(names).decode()
        earlier = f"mail_folders WHERE message = _row AND name < _folder AND {listed.sql}"
        tests.append(Condition(f"NOT EXISTS (SELECT 1 FROM {earlier})", listed.params))
    own = combine("AND", tests)
    return RowAccess(best_copy(MESSAGE, own, allowed), own, folders=folders)


def listed_names(rules: Iterable[LimitRule], renames: Renames, *, hides: bool) -> list[str]:
    """Gives the names that these rules stand for, in any connection."""
    names = {
        name
        for rule in rules
        for connection_id in (None, *renames.connections(rule))
        for name in renames.names(rule, connection_id, hides=hides)
    }
    return sorted(names - {NOTHING})
