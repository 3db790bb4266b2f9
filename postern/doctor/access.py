"""The connections and the agents: why a sound gateway may still have nothing to give."""

import shlex
from collections.abc import Iterator
from datetime import datetime
from typing import Any, cast

import anyio

from actors.connection_status import SourceError
from postern.core.freshness import describe_connection
from postern.core.limits import NO_LIMITS
from postern.core.sectors import in_order
from postern.doctor.findings import Finding, fail, judged, ok, skip, warn
from postern.doctor.installation import Installation, reading
from postern.doctor.mail import offer_mail_text
from postern.doctor.storage import NO_STORE
from postern.owner.alerts.conditions import of_key
from postern.owner.limits import injection_risk
from postern.owner.results import KeyReview
from postern.providers.home_assistant import is_administrator
from postern.store.agents import AgentTable
from postern.store.connections import ConnectionTable
from postern.store.database import Store
from postern.store.vault import Unsealable, Vault

SYNC_SILENCE_SECONDS = 15 * 60
_NO_WRITER = cast(Any, None)


def check_connections(site: Installation) -> Iterator[Finding]:
    if site.live is None and site.folder.store not in site.sound:
        yield NO_STORE
        return
    rows = site.live["connections"] if site.live else list(_stored(site))
    if not rows:
        yield warn("no source is connected", "run `postern connect` or `postern import`")
    for row in rows:
        yield _connection(row, site.now, running=site.address is not None)
        # Only while it works, since Home Assistant counts failed sign-ins against an address.
        if site.live and row["provider"] == "home_assistant" and row["freshness"]["state"] == "ok":
            yield from _administrators_token(site, row["connection_id"])
    yield from offer_mail_text(site)


def _administrators_token(site: Installation, connection_id: str) -> Iterator[Finding]:
    whose = f"whether the token of {connection_id} is an administrator's"
    if site.vault is None:
        yield skip(f"{whose}, which takes the master key")
        return
    with reading(site.folder.store) as conn:
        table = ConnectionTable(Store(site.folder.store, conn, _NO_WRITER), site.vault)
        houses = [
            (r.config["url"], table.secrets(r)) for r, _ in table.load() if r.id == connection_id
        ]
    for url, secrets in houses:
        try:
            if anyio.run(is_administrator, url, secrets["token"]):
                yield warn(
                    f"{connection_id} has an administrator's token, which can do far more than "
                    "Postern needs",
                    "make one as a user who is not an administrator, "
                    "and run `postern connect home_assistant`",
                )
        except SourceError as error:
            yield skip(f"{whose}, as {error}")


def _stored(site: Installation) -> Iterator[dict[str, Any]]:
    with reading(site.folder.store) as conn:
        # Listing them unseals nothing, so any key will do.
        table = ConnectionTable(
            Store(site.folder.store, conn, _NO_WRITER), site.vault or Vault(bytes(32))
        )
        for row, health in table.load():
            described = describe_connection(row.view(health), site.now)
            try:
                if site.vault is not None and row.mode != "import":
                    table.secrets(row)
            except Unsealable:
                error = {"message": "its stored credential is damaged; connect it again"}
                described["freshness"].update(state="error", error=error)
            yield described


def _connection(row: dict[str, Any], now: float, *, running: bool) -> Finding:
    id_, freshness = row["connection_id"], row["freshness"]
    name, state = f"{id_} ({row['label']})", freshness["state"]
    heard = f"last heard {freshness['last_heard_at'] or 'never'}"
    if row["mode"] == "import":
        fix = "import a newer file with `postern import FILE`"
    elif row["status"] == "paused":
        fix = f"run `postern connections resume {id_}`"
    elif row["provider"] == "apple_health":
        fix = "check that the phone's app still sends; see docs/sources/health.md"
    else:
        fix = f"run `postern connections sync {id_}`"
    if not running:
        fix = f"start the gateway, and if it stays so, {fix}"
    if state == "error":
        if row["mode"] != "import":
            fix = f"if it needs a new credential, run `postern connect {row['provider']}`"
        return fail(f"{name}: {freshness['error']['message']}", f"do as that says; {fix}")
    if state == "unreachable":
        error = freshness["error"]
        message = f"{name} is unreachable since {error['since']}: {error['message']}"
        return warn(message, f"check the source and the network; {fix}")
    if state in ("stale", "never_synced"):
        return warn(f"{name} is {state.replace('_', ' ')}, {heard}", fix)
    if state == "syncing" and _is_silent(freshness["last_heard_at"], now):
        return warn(
            f"{name} is still syncing, {heard}",
            "a first or large sync takes a while, so run this again later; "
            "if it stays so, check the source and the network",
        )
    return ok(f"{name} is {'fresh' if state == 'ok' else state}, {heard}")


def _is_silent(heard_at: str | None, now: float) -> bool:
    if heard_at is None:
        return True
    return now - datetime.fromisoformat(heard_at).timestamp() > SYNC_SILENCE_SECONDS


def check_agents(site: Installation) -> Iterator[Finding]:
    if site.folder.store not in site.sound:
        yield NO_STORE
        return
    with reading(site.folder.store) as conn:
        stored = AgentTable(Store(site.folder.store, conn, _NO_WRITER)).load()
    agents = sorted((each for each in stored if each.revoked_at is None), key=lambda a: a.name)
    if not agents:
        yield warn("no agent has a key", "run `postern keys create NAME --sectors A,B`")
    for agent in agents:
        name, expiry = shlex.quote(agent.name), of_key(agent, site.now)
        findings = [judged(expiry)] if expiry else []
        if not agent.sectors:
            grant = f"run `postern keys grant {name} --sectors A,B`, then reconnect the agent"
            findings.append(warn(f"{name} is granted nothing, so every read is denied", grant))
        if (risk := injection_risk(agent)) is not None:
            findings.append(warn(risk.cause, risk.fix or ""))
        granted = f"{name} is granted {', '.join(in_order(agent.sectors))}"
        if agent.limits != NO_LIMITS and site.live:
            review: KeyReview = site.get(f"keys/{agent.name}/limits")
            granted += f". {review['summary']}"
            fix = f"check its grants, or change its limits with `postern keys limit {name}`"
            others = (each for each in review["warnings"] if each != str(risk))
            findings += [warn(f"{name}: {each}", fix) for each in others]
        yield from findings or [ok(granted)]
