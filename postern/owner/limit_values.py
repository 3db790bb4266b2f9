"""Finds the values that a limit can take, from what is in the cache now."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

import orjson

from postern.core.errors import PosternError
from postern.core.limits import NOTHING, LimitRule, Limits
from postern.core.objects import ObjectType, objects_in
from postern.core.objects.finance import ACCOUNT
from postern.core.objects.health import DAILY, SAMPLE, SLEEP_SESSION, WORKOUT
from postern.core.objects.home import ENTITY
from postern.core.objects.mail import MESSAGE
from postern.core.objects.model import LABEL_SEPARATOR
from postern.core.renames import Renames
from postern.core.row_access import BY_FOLDER, FOLDER_KEY, listed_names
from postern.core.sectors import SECTORS
from postern.core.services import Services, settled
from postern.core.text import caseless, fold, storable
from postern.core.visibility import FROM_RELEASE_0_1, among, combine, matching, not_hidden, visible
from postern.formats.mail.files import READ_STATES

MAX_SENDERS = 200
RECENT_SECONDS = 30
SENDERS = "mail:from_address"
# These never queue behind an agent's slow reads.
_READER = "operator"
_FOLDER_ROLES = ("inbox", "sent", "drafts", "spam", "trash", "archive", "other")
# The index `mail_with_split_labels` serves only this spelling.
_SPLIT_LABELS = f"connection_id = 'import-mail' AND instr(folder_name, ', ') AND {FROM_RELEASE_0_1}"

# A rule, and whether it hides.
Use = tuple[LimitRule, bool]


class LimitValue(NamedTuple):
    value: str
    label: str
    detail: str = ""
    """What tells it from another with the same label."""


class ValueReport(NamedTuple):
    labels: Mapping[str, str]
    """The words for the ids of connections and accounts."""
    matches: Mapping[Use, bool | None]
    """Whether each rule matches a row. None if the cache could not be read."""
    renames: Renames
    in_split_labels: Set[LimitRule]
    """The rules that show mail by what may be only a part of a label."""


class LimitValues:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._recent: dict[Use, bool | None] = {}
        self._recent_split: set[LimitRule] = set()
        self._recent_since = 0.0

    @property
    def renames_so_far(self) -> int:
        return len(self._services.names.renames.log)

    async def choices(self, key: str, search: str = "") -> list[LimitValue]:
        """Lists the values of a `sector:field` that contain `search`, in order of label.

        Senders are too many to list: they need a search, which stops at `MAX_SENDERS`.
        """
        search = storable(search.strip())
        if key == SENDERS:
            return sorted(await self._senders(search)) if search else []
        found = {caseless(each.value): each for each in await self._all(key) if each.value.strip()}
        return sorted(
            (
                each
                for each in found.values()
                if fold(search) in fold(f"{each.label} {each.detail}")
            ),
            key=lambda each: (fold(each.label), each.value),
        )

    async def _all(self, key: str) -> list[LimitValue]:
        sector, _, field = key.partition(":")
        names: Iterable[str]
        match field:
            case "connection_id":
                return [
                    LimitValue(v.id, v.label, v.id) for v in self._services.sources.views(sector)
                ]
            case "account":
                detail = "trim(coalesce(institution_name, '') || ' ' || coalesce(currency, ''))"
                sql = f"SELECT id, coalesce(name, id), {detail} FROM {ACCOUNT.table}"
                rows = await self._read(ACCOUNT, f"{sql} WHERE {not_hidden(ACCOUNT).sql}")
                return [LimitValue(*row) for row in rows]
            case "entity_id":
                sql = f"SELECT entity_id, coalesce(name, entity_id), entity_id FROM {ENTITY.table}"
                return [LimitValue(*row) for row in await self._read(ENTITY, sql)]
            case "label":
                lists = await self._distinct(ENTITY, "labels")
                names = (name for each in lists for name in orjson.loads(each))
            case "folder":
                names = _FOLDER_ROLES
            case "folder_name":
                names = await self._folders()
            case "metric_type":
                names = await self._metrics()
            case _:
                (obj,) = objects_in(sector)
                names = await self._distinct(obj, obj.fields[field].column)
        return [LimitValue(name, name) for name in names]

    async def _distinct(self, obj: ObjectType, column: str) -> list[str]:
        sql = f"SELECT DISTINCT {column} FROM {obj.table} WHERE {column} IS NOT NULL"
        return [name for (name,) in await self._read(obj, sql)]

    async def _folders(self) -> list[str]:
        # The list has the names in lower case, so one message of each gives their spelling.
        first = "SELECT min(message) FROM mail_folders GROUP BY name"
        sql = (
            f"SELECT folder_name, nullif(labels, '[]') FROM {MESSAGE.table} WHERE _row IN ({first})"
        )
        rows = await self._read(MESSAGE, sql)
        return [
            each
            for name, labels in rows
            for each in (orjson.loads(labels) if labels else [name])
            if not (labels and fold(each) in READ_STATES)
        ]

    async def _senders(self, search: str) -> list[LimitValue]:
        sql = (
            f"SELECT DISTINCT from_address FROM {MESSAGE.table} WHERE from_address != '' AND "
            "(instr(from_address, ?) OR instr(coalesce(from_name__caseless, lower(from_name)), ?)) "
            f"LIMIT {MAX_SENDERS}"
        )
        rows = await self._read(MESSAGE, sql, [caseless(search)] * 2)
        return [LimitValue(address, address) for (address,) in rows]

    async def _metrics(self) -> set[str]:
        names: set[str] = set()
        for obj in (DAILY, SAMPLE):
            # Steps through the index from one metric to the next, however many rows each has.
            least = f"SELECT min(metric_type) FROM {obj.table}"
            sql = (
                f"WITH RECURSIVE found(name) AS ({least} UNION ALL "
                f"SELECT ({least} WHERE metric_type > name) FROM found WHERE name IS NOT NULL) "
                "SELECT name FROM found WHERE name IS NOT NULL"
            )
            names.update(name for (name,) in await self._read(obj, sql))
        for kind, obj in (("sleep", SLEEP_SESSION), ("workout", WORKOUT)):
            has_samples = any(name.startswith(f"{kind}_") for name in names)
            if has_samples or await self._read(obj, f"SELECT 1 FROM {obj.table} LIMIT 1"):
                names.add(kind)
        return names

    async def report(self, limits: Iterable[Limits], *, recent: bool = False) -> ValueReport:
        """Looks up the values in these limits.

        One that matches nothing costs a read of every row, so a page that polls passes `recent`,
        and gets answers up to `RECENT_SECONDS` old.
        """
        now = self._services.clock.now()
        if not recent or not 0 <= now - self._recent_since < RECENT_SECONDS:
            self._recent, self._recent_split, self._recent_since = {}, set(), now
        matches, split = self._recent, self._recent_split
        unknown: dict[str, set[Use]] = {}
        for each in limits:
            for rules, hides in ((each.only, False), (each.excepted, True)):
                for rule in rules:
                    if rule.value != NOTHING and (rule, hides) not in matches:
                        unknown.setdefault(rule.key, set()).add((rule, hides))
        for key, uses in unknown.items():
            try:
                if key == FOLDER_KEY:
                    split |= await self._in_split_labels(uses)
                matches.update(await self._match_all(key, uses))
            except PosternError:  # Shown as a warning: a slow cache must not keep a key from view.
                matches.update(dict.fromkeys(uses))
        views = (view for sector in SECTORS for view in self._services.sources.views(sector))
        accounts = await self._read(ACCOUNT, f"SELECT id, coalesce(name, id) FROM {ACCOUNT.table}")
        labels = {view.id: view.label for view in views} | dict(accounts)
        return ValueReport(labels, matches, self._services.names.renames, split)

    async def _in_split_labels(self, uses: set[Use]) -> set[LimitRule]:
        showing = {rule for rule, hides in uses if not hides}
        filed = among("+name", sorted({caseless(rule.value) for rule in showing}))
        rows = f"{MESSAGE.table} CROSS JOIN mail_folders ON message = _row"
        sql = f"SELECT DISTINCT name FROM {rows} WHERE {_SPLIT_LABELS} AND {filed.sql}"
        names = {name for (name,) in await self._read(MESSAGE, sql, filed.params)}
        return {rule for rule in showing if caseless(rule.value) in names}

    async def known_names(self, report: ValueReport) -> dict[str, list[str]]:
        """Lists the real names under each `sector:field` in which a value matched nothing."""
        keys = {rule.key for (rule, _), matches in report.matches.items() if matches is False}
        by_id = ("connection_id", "entity_id")
        return {
            key: [
                each.value if key.endswith(by_id) else each.label
                for each in await self.choices(key)
            ]
            for key in keys
        }

    async def hides_whole_house(self, limits: Limits) -> bool:
        """Tells whether the house has entities, and these limits together leave none of them."""
        shown = visible(limits, ENTITY, self._services.names.renames)
        sql = f"SELECT max({shown.sql} IS 1) FROM {ENTITY.table}"
        return "home" in limits.narrowed and await self._read(ENTITY, sql, shown.params) == [(0,)]

    async def _match_all(self, key: str, uses: set[Use]) -> dict[Use, bool]:
        """Checks the rules of one field, in one read where renames play no part."""
        if key == SENDERS:
            rules, renames = [rule for rule, _ in uses], self._services.names.renames
            match = matching(MESSAGE, rules, renames, hides=False)
            sql = f"SELECT DISTINCT from_address FROM {MESSAGE.table} WHERE {match.sql}"
            names = {caseless(name) for (name,) in await self._read(MESSAGE, sql, match.params)}
        elif key.endswith((":connection_id", ":metric_type")):
            names = {caseless(each.value) for each in await self._all(key)}
        else:
            return {use: await self._matches(*use) for use in uses}
        return {use: caseless(use[0].value) in names for use in uses}

    async def _matches(self, rule: LimitRule, hides: bool) -> bool:
        renames = self._services.names.renames
        for obj in objects_in(rule.sector):
            source, match = obj.table, matching(obj, [rule], renames, hides=hides)
            # The list has only the parts of a split label, which a rule that hides matches too.
            if rule.key == FOLDER_KEY and not (hides and LABEL_SEPARATOR in rule.value):
                listed = among("_folder", listed_names([rule], renames, hides=hides))
                source, match = BY_FOLDER, combine("AND", [listed, match])
            sql = f"SELECT 1 FROM {source} WHERE {match.sql} AND {not_hidden(obj).sql} LIMIT 1"
            if await self._read(obj, sql, match.params):
                return True
        return False

    async def _read(self, obj: ObjectType, sql: str, params: Iterable[Any] = ()) -> list[Any]:
        return await settled(self._services.readers[obj.sector].read(sql, tuple(params), _READER))
