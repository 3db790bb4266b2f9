"""Overview: the six sectors, what needs attention, and what agents have been doing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from aiohttp import web

from postern.console.charts import Bar, Chart
from postern.console.rendering import url
from postern.console.routing import PageRequest, route
from postern.core.errors import counted
from postern.core.sectors import SECTORS
from postern.owner.alerts import Alerts
from postern.owner.alerts.conditions import is_near_expiry
from postern.owner.keys import Keys
from postern.owner.preview import Preview
from postern.owner.results import ConnectionInfo, GatewayStatus, KeyInfo
from postern.store.ledger import StoredLedger
from postern.store.ledger_search import calls_by_hour

HOURS = 24
MAX_ROWS_READ = 200_000

# The object that stands for each sector, and what its rows are called.
_COUNTED = {
    "finance": ("finance.transaction", "transactions"),
    "health": ("health.sample", "samples"),
    "mail": ("mail", "messages"),
    "contacts": ("contacts", "contacts"),
    "calendar": ("calendar", "events"),
    "home": ("home", "entities"),
}


@dataclass(frozen=True, slots=True)
class Concern:
    tone: str
    text: str
    link: str


@dataclass(frozen=True)
class OverviewPages:
    status: Callable[[], GatewayStatus]
    keys: Keys
    ledger: StoredLedger
    preview: Preview
    alerts: Alerts

    @route("GET", "/")
    async def _overview(self, page: PageRequest) -> web.Response:
        return page.render("overview/page.html", **await self._figures(page))

    @route("GET", "/overview/live")
    async def _live(self, page: PageRequest) -> web.Response:
        return page.render("overview/_body.html", **await self._figures(page))

    async def _figures(self, page: PageRequest) -> dict[str, Any]:
        status, agents, now = self.status(), self.keys.list(), page.clock.now()
        this_hour = datetime.fromtimestamp(now, UTC).replace(minute=0, second=0, microsecond=0)
        hours = [this_hour - timedelta(hours=back) for back in reversed(range(HOURS))]
        self.ledger.record_floods()
        by_hour = await self.ledger.read(lambda conn: calls_by_hour(conn, hours[0], MAX_ROWS_READ))
        sectors = [await self._sector(name) for name in SECTORS]
        bars = []
        for hour in hours:
            calls, refused, _ = by_hour.get(f"{hour:%Y-%m-%dT%H}", (0, 0, 0))
            label = f"{hour.astimezone(page.zone):%H:%M}"
            bars.append(
                Bar(label, calls, f"{label}: {calls:,} calls, {refused:,} refused", refused)
            )
        calls, refused, unknown = (sum(each[n] for each in by_hour.values()) for n in range(3))
        concerns = [
            *self._own_concerns(),
            *_concerns(status["connections"], agents, sectors, unknown, now),
        ]
        return {
            "sectors": sectors,
            "sessions": status["sessions"],
            "steps": {
                "source": bool(status["connections"]),
                "key": any(each["sectors"] and each["status"] == "active" for each in agents),
                "call": await self.keys.any_served(self.ledger),
            },
            "concerns": sorted(concerns, key=lambda concern: concern.tone),
            "chart": Chart("Calls in the last 24 hours", bars),
            "calls": calls,
            "refused": refused,
            "cut": calls >= MAX_ROWS_READ * 0.99,
        }

    def _own_concerns(self) -> Iterator[Concern]:
        """Finds a broken chain, and the channels that would fail to tell of it."""
        if (check := self.ledger.last_check) is not None and not check.verdict.ok:
            yield Concern("bad", f"The ledger is broken: {check.verdict.problem}.", "/ledger")
        for each in self.alerts.channels():
            if each.last_error:
                text = f"The last alert to {each.service} failed: {each.last_error}."
                yield Concern("warn", text, "/alerts")

    async def _sector(self, name: str) -> dict[str, Any]:
        key, noun = _COUNTED[name]
        answer = await self.preview.call("query", sector=key, aggregate={"fn": "count"})
        return {
            "name": name,
            "key": key,
            "noun": noun,
            "count": answer["groups"][0]["value"],
            "freshness": answer["freshness"],
            "warnings": answer.get("warnings", []),
        }


def _concerns(
    connections: list[ConnectionInfo],
    agents: list[KeyInfo],
    sectors: list[dict[str, Any]],
    unknown: int,
    now: float,
) -> list[Concern]:
    found = []
    if unknown:
        text = f"The outcome of {counted(unknown, 'call')} in the last day is unknown."
        found.append(Concern("bad", text, url("ledger", outcome="unknown")))
    for each in connections:
        state, error = each["freshness"]["state"], each["freshness"]["error"]
        if state in ("error", "unreachable", "stale"):
            why = error["message"] if error else "nothing new has arrived for a long time"
            text = f"{each['label']} ({each['sector']}): {why}"
            link = url("sources", each["connection_id"])
            found.append(Concern("bad" if state == "error" else "warn", text, link))
    for agent in agents:
        link = url("agents", agent=agent["name"]) + "#agent"
        if agent["status"] != "revoked" and _is_near_expiry(agent, now):
            when = "has expired" if agent["status"] == "expired" else "expires within a week"
            found.append(Concern("warn", f"The key of {agent['name']} {when}.", link))
        elif agent["status"] == "active" and not agent["sectors"]:
            text = f"{agent['name']} is granted nothing, so every read is refused."
            found.append(Concern("warn", text, link))
    found += [Concern("warn", text, "/sources") for each in sectors for text in each["warnings"]]
    return found


def _is_near_expiry(agent: KeyInfo, now: float) -> bool:
    if not (agent["created_at"] and agent["expires_at"]):
        return False
    created, expires = map(datetime.fromisoformat, (agent["created_at"], agent["expires_at"]))
    return is_near_expiry(created.timestamp(), expires.timestamp(), now)
