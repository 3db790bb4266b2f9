"""What a tool is: declared once, and the source of its schema, its route and its checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import iscoroutinefunction
from time import perf_counter
from typing import Any, Literal

from postern.core.actions import without_password
from postern.core.freshness import ConnectionView
from postern.core.ledger import Caller, Entry, Outcome
from postern.core.objects import ObjectType
from postern.core.redaction import ledger_args, ledger_targets
from postern.core.row_access import RowAccess, row_access
from postern.core.services import MaybeAwaitable, Services
from postern.core.visibility import Condition

Answer = dict[str, Any]

_TYPES = {"string": str, "integer": int, "object": dict, "array": list}


@dataclass(frozen=True)
class Param:
    name: str
    type: Literal["string", "integer", "object", "array"]
    description: str
    required: bool = False
    detail: Mapping[str, Any] = field(default_factory=dict)
    """More JSON Schema, for the client to read. The handler checks what is inside."""

    def schema(self) -> dict[str, Any]:
        return {"type": self.type, "description": self.description, **self.detail}


@dataclass(slots=True)
class Call:
    """One call under way. The handler fills in what the ledger row says of its result."""

    services: Services
    caller: Caller
    tool: str
    sent: Any
    """The arguments for the ledger: as they came, with JSON strings read."""
    at: float
    started: float
    """Like `waiting_since`, on the performance counter."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """The arguments for the handler, once they are checked."""
    waiting_since: float | None = None
    sector: str | None = None
    outcome: Outcome = "ok"
    reason: str | None = None
    result_count: int | None = None
    intent: int | None = None
    intent_seconds: float = 0
    targets: Sequence[Mapping[str, Any]] | None = None
    may_set_password: bool = True
    denied: bool = False
    approved: bool = False
    owner_seconds: float = 0
    """How long it waited for the owner's decision."""

    def row_access(self, obj: ObjectType) -> RowAccess:
        return row_access(self.caller.agent.limits, obj, self.services.names.renames)

    def visible(self, obj: ObjectType) -> Condition:
        return self.row_access(obj).visible

    def connections(self, sector: str) -> list[ConnectionView]:
        """Lists the sector's connections that exist for this key."""
        views, limits = self.services.sources.views(sector), self.caller.agent.limits
        if sector not in limits.narrowed:
            return views
        return [
            view.with_general_failure() if view.status.failure and self.sees_part(sector) else view
            for view in views
            if limits.shows_connection(sector, view.id)
        ]

    def sees_part(self, sector: str) -> bool:
        """Tells whether a source's own words may name something that is hidden from this key."""
        return self.caller.agent.limits.splits_connections(sector)

    def note_no_password(self) -> None:
        self.may_set_password = False

    def row(self) -> Entry:
        caller, sent, reason = self.caller, self.sent, self.reason
        if self.approved:
            reason = f"{reason} (approved by the owner)" if reason else "approved by the owner"
        if self.targets is not None and self.may_set_password:
            sent = without_password(sent)
        return Entry(
            self.at,
            caller.agent.name,
            caller.via,
            self.tool,
            self.sector,
            ledger_args(sent),
            "deny" if self.denied else "allow",
            reason,
            None if self.denied else self.outcome,
            self.result_count,
            int((perf_counter() - self.started) * 1e6) / 1000,
            caller.request_id,
            self.intent,
            None if self.targets is None else ledger_targets(self.targets),
        )


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    handler: Callable[[Call], MaybeAwaitable[Answer]]
    params: tuple[Param, ...] = ()
    grant_from: str = "sector"
    """The parameter whose first segment names the sector."""
    route: tuple[Literal["GET", "POST"], str] | None = None
    """Where the REST mirror serves it."""
    acts: bool = False
    leaves_cache: bool = False

    @property
    def asks_actor(self) -> bool:
        return iscoroutinefunction(self.handler)

    @cached_property
    def params_by_name(self) -> dict[str, Param]:
        return {param.name: param for param in self.params}

    @cached_property
    def types(self) -> dict[str, type]:
        return {param.name: _TYPES[param.type] for param in self.params}

    @cached_property
    def structured(self) -> list[tuple[str, type]]:
        """The name and type of each parameter that takes an object or an array."""
        return [(name, kind) for name, kind in self.types.items() if kind in (dict, list)]

    @cached_property
    def required(self) -> list[str]:
        return [param.name for param in self.params if param.required]

    def input_schema(self) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {param.name: param.schema() for param in self.params},
            **({"required": self.required} if self.required else {}),
            "additionalProperties": False,
        }
