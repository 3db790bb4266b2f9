"""Decides which stored rows exist for a reader. Every read has this condition in its SQL."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from postern.core.limits import NOTHING, LimitRule, Limits
from postern.core.objects import Field, Kind, ObjectType
from postern.core.objects.calendar import OCCURRENCE
from postern.core.objects.finance import ACCOUNT, RECURRING
from postern.core.objects.health import SLEEP_SESSION, WORKOUT
from postern.core.objects.home import ENTITY
from postern.core.objects.model import LABEL_SEPARATOR
from postern.core.renames import Renames
from postern.core.text import ITEM_SEPARATOR

_HIDDEN = "SELECT account_id FROM account_settings WHERE hidden"
_LONGEST_CHAIN = 16
_FEW_NAMES = 8
_BEST_COPY = "_copy_rank = 0"
OF_A_VIEW = "instr(id, '/')"
"""Matches the rows that are derived for narrowed keys: see `core/views.py`."""
STORED_WITH_VIEWS = (RECURRING, SLEEP_SESSION)
FROM_RELEASE_0_1 = "json_type(raw, '$.draft') IS NULL"
"""Matches mail that has not been synced or imported again since."""


class Condition(NamedTuple):
    sql: str = "1"
    params: tuple[Any, ...] = ()


class EntityTies(NamedTuple):
    """What decides whether an entity is inside the limits, besides its own row."""

    members: frozenset[str] = frozenset()
    """Each must exist and be inside."""
    mentions: frozenset[str] = frozenset()
    """Ids in its state or attributes, and other names for the same device. Each that exists
    must be inside."""
    uncertain: tuple[str, ...] = ()
    """The fields that cannot be judged just now. No limit may be on one of them."""


NO_TIES = EntityTies()


def visible(limits: Limits, obj: ObjectType, renames: Renames) -> Condition:
    """Gives the condition that leaves out hidden accounts, lesser copies and what limits hide."""
    if obj.sector not in limits.narrowed:
        return not_hidden(obj)
    allowed = _within_limits(limits, obj, renames)
    return best_copy(obj, allowed) if obj.has_copies else allowed


def allowed_copies(limits: Limits, obj: ObjectType, renames: Renames) -> Condition:
    """Gives the condition of `visible` with the lesser copies left in, for a read by id."""
    if obj.sector not in limits.narrowed:
        return in_shown_account(obj)
    return _within_limits(limits, obj, renames)


@cache
def not_hidden(obj: ObjectType) -> Condition:
    """Gives the condition for a reader with no limits."""
    shown = in_shown_account(obj)
    return combine("AND", [shown, Condition(_BEST_COPY)]) if obj.has_copies else shown


@cache
def in_shown_account(obj: ObjectType) -> Condition:
    """Gives the condition that leaves out the rows of hidden accounts, and those of views."""
    # While nothing is hidden, the first test spares an aggregate the read of each row's account.
    shown = f"(NOT EXISTS ({_HIDDEN}) OR ({account_column(obj)} IN ({_HIDDEN})) IS NOT 1)"
    tests = [shown] * (obj.sector == "finance") + [f"NOT {OF_A_VIEW}"] * (obj in STORED_WITH_VIEWS)
    return Condition(" AND ".join(tests) or "1")


def account_column(obj: ObjectType) -> str:
    """Names the column that holds the account of a finance object's row."""
    return "id" if obj is ACCOUNT else "account_id"


@lru_cache(maxsize=1024)
def _within_limits(limits: Limits, obj: ObjectType, renames: Renames) -> Condition:
    allowed = combine("AND", [in_shown_account(obj), meets_rules(limits, obj, renames)])
    return _with_ties(allowed, limits) if obj is ENTITY else allowed


def meets_rules(limits: Limits, obj: ObjectType, renames: Renames) -> Condition:
    """Gives the condition of the limits alone."""
    terms = []
    for rules, hides in ((limits.only, False), (limits.excepted, True)):
        for field in sorted({rule.field for rule in rules if rule.sector == obj.sector}):
            own = [rule for rule in rules if (rule.sector, rule.field) == (obj.sector, field)]
            match = matching(obj, own, renames, hides=hides)
            terms.append(Condition(f"({match.sql}) IS NOT 1", match.params) if hides else match)
    return combine("AND", terms)


def _with_ties(allowed: Condition, limits: Limits) -> Condition:
    """Also leaves out the entities that fail on their `EntityTies`, through any depth of groups."""
    rules = limits.only | limits.excepted
    fields = among("field", sorted({each.field for each in rules if each.sector == "home"}))
    row = f"SELECT {allowed.sql} IS 1 FROM {ENTITY.table} WHERE entity_id = link.target"
    outside = (
        f"WITH RECURSIVE outside(source) AS (SELECT source FROM home_uncertain WHERE {fields.sql} "
        f"UNION SELECT source FROM home_links link WHERE NOT coalesce(({row}), NOT is_member) "
        "UNION SELECT link.source FROM home_links link JOIN outside ON target = outside.source) "
        f"SELECT json_group_array(source) FROM outside CROSS JOIN {ENTITY.table} "
        f"ON entity_id = source WHERE {allowed.sql}"
    )
    params = (*fields.params, *allowed.params * 2)
    # Finding them reads every link, so `store/cache/ties.py` keeps the list while it holds.
    name = hashlib.sha256(ascii((outside, params)).encode()).hexdigest()
    listed = f"SELECT value FROM json_each(coalesce(kept_list(?), keep_list(?, ({outside}))))"
    untied = Condition(f"entity_id NOT IN ({listed})", (name, name, *params))
    return combine("AND", [allowed, untied])


def best_copy(obj: ObjectType, allowed: Condition, rival: Condition | None = None) -> Condition:
    """Matches an allowed row unless a better copy is allowed too, or meets `rival` if given."""
    rival = rival or allowed
    # Inside the subquery, the bare column names of `rival` are those of the better copy.
    better = (
        f"SELECT 1 FROM {obj.table} AS better WHERE _copy_group = {obj.table}._copy_group "
        f"AND _copy_rank < {obj.table}._copy_rank AND ({rival.sql}) IS TRUE"
    )
    if obj is OCCURRENCE:
        better += f" AND NOT instr(coalesce({obj.table}._distinct_from, ''), id)"
    # Without IS TRUE, older SQLite copies this into each branch of an `or`, and loses rows.
    best = Condition(f"({_BEST_COPY} OR NOT EXISTS ({better})) IS TRUE", rival.params)
    return combine("AND", [allowed, best])


def matching(
    obj: ObjectType, rules: Collection[LimitRule], renames: Renames, *, hides: bool
) -> Condition:
    """Gives the condition for the rows that match any of these values of one field."""
    (field,) = {rule.field for rule in rules}

    def names_in(connection_id: str | None) -> set[str]:
        names = {n for rule in rules for n in renames.names(rule, connection_id, hides=hides)}
        return names - {NOTHING}

    def named(names: set[str]) -> Condition:
        return _named(obj, field, sorted(names), hides=hides)

    match = named(usual := names_in(None))
    connections = {each for rule in rules for each in renames.connections(rule)}
    renamed = {each: names_in(each) for each in connections}
    cases = {each: named(names) for each, names in sorted(renamed.items()) if names != usual}
    if not cases:
        return match
    # One flat CASE, since nesting overflows the parser's stack before SQLite 3.46.
    whens = " ".join(f"WHEN ? THEN {own.sql}" for own in cases.values())
    params = tuple(param for each, own in cases.items() for param in (each, *own.params))
    match = Condition(f"CASE connection_id {whens} ELSE {match.sql} END", params + match.params)
    # No index serves a CASE, so a wider test that one does serve goes first.
    return match if hides else combine("AND", [named(usual.union(*renamed.values())), match])


def _named(obj: ObjectType, field: str, names: list[str], *, hides: bool) -> Condition:
    """Gives the condition for the rows whose `field` has one of these names, in lower case."""
    match field:
        case "account":
            found = combine("OR", [among("id", names), _equals(ACCOUNT.fields["name"], names)])
            accounts = f"SELECT id FROM main.{ACCOUNT.table} WHERE {found.sql}"
            return Condition(f"{account_column(obj)} IN ({accounts})", found.params)
        case "metric_type":
            return _of_metrics(obj, names, hides=hides)
        case "folder_name":
            return _in_folders(obj, names, hides=hides)
        case "label":
            return _equals(obj.fields["labels"], names)
    return _equals(obj.fields[field], names)


def _in_folders(obj: ObjectType, names: list[str], *, hides: bool) -> Condition:
    """Matches mail by one of its labels or, if it has none, by its folder's name."""
    labels = obj.fields["labels"].caseless_column
    in_folder = _equals(obj.fields["folder_name"], names)
    # Release 0.1 kept a message's labels as one text, which is split at every comma.
    split = [n.replace(LABEL_SEPARATOR, ITEM_SEPARATOR) for n in names if LABEL_SEPARATOR in n]
    tests = [_in_list(labels, names)]
    if hides and split:
        tests.append(combine("AND", [_listed(labels, split), Condition(FROM_RELEASE_0_1)]))
    sql, params = combine("OR", tests)
    return Condition(f"iif({labels} IS NULL, {in_folder.sql}, {sql})", (*in_folder.params, *params))


def _in_list(column: str, names: list[str]) -> Condition:
    """Searches a list for each of a few names. For many, it splits the list once."""
    if len(names) <= _FEW_NAMES:
        return _listed(column, names)
    # Backslashes are spelt another way first, so that no name's own text reads as a separator.
    items = rf"""replace(replace(json_quote({column}), '\\', '\u005c'), '\u001f', '","')"""
    found = among("value", names)
    sql = f"EXISTS (SELECT 1 FROM json_each('[' || {items} || ']') WHERE {found.sql})"
    return Condition(sql, found.params)


def _of_metrics(obj: ObjectType, names: list[str], *, hides: bool) -> Condition:
    """Matches metrics. `sleep` and `workout` stand for their objects and for their samples."""
    if obj is WORKOUT:
        return Condition(str(int("workout" in names)))
    if obj is SLEEP_SESSION:
        # A night is made of its stages, so hiding one stage hides the nights too.
        has_stage = hides and any(name.startswith("sleep_") for name in names)
        return Condition(str(int("sleep" in names or has_stage)))
    kinds = [Condition(f"+metric_type GLOB '{k}_*'") for k in ("sleep", "workout") if k in names]
    return combine("OR", [among("metric_type", names), *kinds])


def _equals(field: Field, names: list[str]) -> Condition:
    if field.kind is Kind.LIST:
        return _listed(field.caseless_column, names)
    return among(field.caseless_sql, names)


def among(column: str, names: list[str]) -> Condition:
    return Condition(f"{column} IN ({','.join('?' * len(names))})", tuple(names))


def _listed(column: str, names: list[str]) -> Condition:
    """Matches text that is a list with one of these names in it."""
    sql = f"instr('{ITEM_SEPARATOR}' || {column} || '{ITEM_SEPARATOR}', ?) > 0"
    items = (f"{ITEM_SEPARATOR}{name}{ITEM_SEPARATOR}" for name in names)
    return combine("OR", [Condition(sql, (each,)) for each in items])


def combine(operator: str, terms: Iterable[Condition]) -> Condition:
    terms = list(terms)
    sql = joined(operator, [term.sql for term in terms]) or "0"
    return Condition(f"({sql})", tuple(param for term in terms for param in term.params))


def joined(operator: str, terms: Sequence[str]) -> str:
    """Joins terms of SQL, in bracketed groups if there are many.

    SQLite nests a chain of terms, counts it again for each subquery round it, and refuses an
    expression that is 1,000 deep.
    """
    if len(terms) <= _LONGEST_CHAIN:
        return f" {operator} ".join(terms)
    groups = (terms[at : at + _LONGEST_CHAIN] for at in range(0, len(terms), _LONGEST_CHAIN))
    return joined(operator, [f"({joined(operator, each)})" for each in groups])
