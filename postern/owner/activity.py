"""Says in words what an agent read and did, day by day, from the ledger."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from postern.core.agents import OPERATOR
from postern.core.errors import counted
from postern.core.objects import OBJECTS
from postern.core.services import Services, settled
from postern.owner.ledger_words import Row, action_of
from postern.store.ledger import StoredLedger, row_as_dict
from postern.store.ledger_file import ledger_instant
from postern.store.ledger_search import CallCount, actions_done, count_calls

DAYS = 14
ACTIONS_READ = 500
"""For each day. Later ones are counted, but not named."""
ACTIONS_NAMED = 8
DEVICES_NAMED = 3

_SECTORS = {
    "finance": "finances",
    "health": "health data",
    "calendar": "the calendar",
    "home": "the house",
}
_VERBS = {
    "turn_on": "turned on",
    "turn_off": "turned off",
    "toggle": "toggled",
    "lock": "locked",
    "unlock": "unlocked",
    "open": "opened",
    "open_cover": "opened",
    "open_valve": "opened",
    "close_cover": "closed",
    "close_valve": "closed",
    "press": "pressed",
    "trigger": "triggered",
    "set_temperature": "set the temperature of",
    "add_item": "added an item to",
    "alarm_disarm": "disarmed",
}
_NAMED_FIRST = ("unlocked ", "opened ", "disarmed ")
"""So that a busy day of lights cannot hide the one door."""
_TROUBLES = {None: "refused", "error": "failed", "unknown": "with an unknown outcome"}


class DayOfCalls(NamedTuple):
    title: str
    words: str
    since: str
    until: str
    """With `since`, the ledger's filters that find the day's rows."""


@dataclass(frozen=True)
class AgentActivity:
    ledger: StoredLedger
    services: Services

    async def by_day(self, name: str) -> list[DayOfCalls]:
        """Describes the recent days on which this agent called, newest first."""
        zone, agents = self.services.zone, self.services.keyring.all()
        if (agent := next((each for each in agents if each.name == name), None)) is None:
            return []
        today = datetime.fromtimestamp(self.services.clock.now(), zone).date()
        created = ledger_instant(agent.created_at)  # Earlier rows are a deleted namesake's.

        def start(day: date) -> str:
            return ledger_instant(datetime.combine(day, time(), zone).timestamp())

        def read(conn: sqlite3.Connection) -> list[tuple[date, list[CallCount], list[Row]]]:
            found: list[tuple[date, list[CallCount], list[Row]]] = []
            for day in (today - timedelta(back) for back in range(DAYS)):
                span = (name, max(start(day), created), start(day + timedelta(1)))
                if counts := count_calls(conn, *span):
                    actions = actions_done(conn, *span, ACTIONS_READ)
                    found.append((day, counts, [row_as_dict(each) for each in actions]))
            return found

        self.ledger.record_floods()
        days = await self.ledger.read(read)
        names = await self._device_names() if any(actions for *_, actions in days) else {}
        first = datetime.fromisoformat(created).astimezone(zone).isoformat(timespec="milliseconds")
        titles = {today: "Today", today - timedelta(1): "Yesterday"}
        return [
            DayOfCalls(
                titles.get(day, f"{day:%A} {day.day} {day:%B}"),
                _describe_day(counts, actions, names),
                first if created > start(day) else str(day),
                str(day),
            )
            for day, counts, actions in days
        ]

    async def _device_names(self) -> dict[str, str]:
        sql = f"SELECT entity_id, name FROM {OBJECTS['home'].table} WHERE name IS NOT NULL"
        return dict(await settled(self.services.readers["home"].read(sql, (), OPERATOR.name)))


def _describe_day(
    counts: Sequence[CallCount], actions: Sequence[Row], names: Mapping[str, str]
) -> str:
    reads, troubles, acted = Counter[str](), Counter[str](), 0
    for each in counts:
        what = _SECTORS.get(each.sector or "", each.sector)
        if each.outcome != "ok":
            troubles[_TROUBLES.get(each.outcome, "failed")] += each.calls
        elif each.tool == "invoke_action":
            acted += each.calls
        elif each.tool in ("query", "get_record"):
            reads[f"searched {what}"] += each.searches
            reads[f"read {what}"] += each.calls - each.searches
        elif each.tool == "fetch_live":
            # It also ends well when there was nothing to fetch, or the source was too slow.
            reads[f"asked for {what} afresh"] += each.calls
        else:
            reads["looked up what it can use"] += each.calls
    kinds = Counter(_describe_action(row, names) for row in actions).most_common()
    named = sorted(kinds, key=lambda kind: not kind[0].startswith(_NAMED_FIRST))[:ACTIONS_NAMED]
    done = [_times(*each) for each in (*(+reads).most_common(), *named)]
    if others := acted - sum(count for _, count in named):
        done.append(f"took {counted(others, 'more action')}")
    failed = (
        f"{counted(troubles[how], 'call')} {how}" for how in _TROUBLES.values() if troubles[how]
    )
    return "; ".join(filter(None, (", ".join(done), ", ".join(failed))))


def _describe_action(row: Row, names: Mapping[str, str]) -> str:
    if row["targets"] == []:  # Only an idempotency key's repeat ends well and sends nothing.
        return "repeated a request that was not sent again"
    service = (action_of(row) or "an action").removeprefix("home.")
    if not (devices := list(_devices(row, names))):
        return f"ran {service}"
    if len(devices) > DEVICES_NAMED:
        devices[DEVICES_NAMED - 1 :] = [f"{len(devices) - DEVICES_NAMED + 1:,} others"]
    verb = _VERBS.get(service.rpartition(".")[2], f"ran {service} on")
    return f"{verb} {' and '.join(devices)}"


def _devices(row: Row, names: Mapping[str, str]) -> Iterator[str]:
    for target in row["targets"] if isinstance(row["targets"], list) else ():
        match target:
            case {"entity_id": str(entity_id), "state": state}:
                yield names.get(entity_id, entity_id) + (" (it jammed)" * (state == "jammed"))


def _times(words: str, count: int) -> str:
    return words + {1: "", 2: " twice"}.get(count, f" {count:,} times")
