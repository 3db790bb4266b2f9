"""How an object is declared, and the names of the columns that hold it."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from postern.core.errors import BadArguments, unknown_name
from postern.core.objects import passages

LABEL_SEPARATOR = ", "
SECONDS = "__seconds"
"""Ends the name of a column that has an instant as seconds since 1970."""


class Kind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    MONEY = "money"
    BOOLEAN = "boolean"
    INSTANT = "instant"
    DATE = "date"
    LIST = "list"
    JSON = "json"


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    doc: str
    day_of: str | None = None
    """This date is that instant's day in the owner's zone. A source does not set it."""
    month_day_of: str | None = None
    """This text is the `MM-DD` of that birthday. A source does not set it."""
    local_of: str | None = None
    """This is that instant, shown in the owner's zone. A source does not set it."""
    derived: bool = False
    """The sector's store works it out, so writing a row again leaves it as it is."""
    bulky: bool = False
    """Whether it is left out of the default `select`, as JSON always is."""
    lower_case: bool = False
    """Whether its text is always in lower case."""
    split_by: tuple[str, ...] = ()
    """Values that differ in these fields are never aggregated together."""
    item_keys: tuple[str, ...] = ()
    """For a list of objects: the keys that `contains` and `search` look at."""
    in_passages: bool = False
    """Whether it is long text, which has no column in the row: see `passages`."""

    @cached_property
    def column(self) -> str:
        """The column that is compared and sorted."""
        if self.in_passages:
            return passages.whole(self.name)
        return f"{self.day_of}__day" if self.day_of else self.local_of or self.name

    @cached_property
    def shown_column(self) -> str:
        """The column that is answered. Money is stored as text too, so a read converts nothing."""
        if self.local_of:
            return in_owners_zone("%Y-%m-%dT%H:%M", self.column)
        return f"{self.name}__text" if self.kind is Kind.MONEY else self.column

    @cached_property
    def day_column(self) -> str:
        """The column with the owner's date of an instant, or with the date itself."""
        if self is CHANGED_AT:
            return in_owners_zone("%Y-%m-%d", self.column)
        return f"{self.column}__day" if self.kind is Kind.INSTANT else self.column

    @cached_property
    def caseless_column(self) -> str:
        """The column that `contains` reads. It is null for ASCII, which SQLite can lower."""
        return f"{self.name}__caseless"

    @cached_property
    def caseless_sql(self) -> str:
        """The expression for a text in lower case. An index serves only this exact spelling."""
        if self.in_passages:
            return passages.whole(self.name, "coalesce(caseless, lower(text))")
        if self.lower_case:
            return self.column
        return f"coalesce({self.caseless_column}, lower({self.column}))"

    @cached_property
    def any_case_key(self) -> str:
        """What the index of one of `any_case_fields` holds."""
        return f"coalesce({self.caseless_column}, lower({self.column}), '')"


def in_owners_zone(pattern: str, instant: str) -> str:
    """Gives the SQL that formats an instant's wall time, with no call to Python for each row."""
    shift = f"SELECT shift FROM zone_offsets WHERE since <= {instant} ORDER BY since DESC LIMIT 1"
    return f"strftime('{pattern}', {instant}, ({shift}))"


def money(name: str, doc: str) -> Field:
    return Field(name, Kind.MONEY, doc, split_by=("currency",))


ID = Field("id", Kind.TEXT, "Stable; for get_record.")
SOURCE_OBJECT_ID = Field("source_object_id", Kind.TEXT, "The source's own id.")
CONNECTION_ID = Field("connection_id", Kind.TEXT, "See describe_context.", lower_case=True)
CHANGED_AT = Field(
    "changed_at",
    Kind.INSTANT,
    "Last change in the cache. Poll in its order, with gte the last seen.",
    bulky=True,
)
RAW = Field("raw", Kind.JSON, "As the source sent it, if selected.")


@dataclass(frozen=True, eq=False)
class ObjectType:
    key: str
    own_fields: Sequence[Field]
    """The first is the primary time."""
    notes: str
    examples: Sequence[Mapping[str, Any]]
    """Arguments of `query`, less `sector`."""
    indexes: Sequence[tuple[str, ...]]
    """Field names, `-name` for descending. Read backwards, (time, -id) is the default order.

    A boolean, or `not` and a boolean, is no key: the index has only the rows where that holds.
    """
    later_fields: Sequence[Field] = ()
    """New fields go at the end of these, so that no column of an exported CSV ever moves."""
    searchable: tuple[str, ...] = ()
    oldest_first: bool = False
    grows_large: bool = False
    """A query takes the first of `indexes` that fits (`query/seeking.py`), and polls have one."""
    broad_fields: tuple[str, ...] = ()
    """Indexed fields in which one value may match most of the rows."""
    any_case_fields: tuple[str, ...] = ()
    """Texts that are also indexed in lower case, for the warning about letter case."""
    limited_by: str | None = None
    """A name that keys are often limited by. It is indexed in lower case, in the default order."""
    has_copies: bool = False
    """Several rows may stand for one real thing, and a reader is shown the best that it may see."""
    copies_differ_in: tuple[str, ...] = ()
    """Fields that say where a copy is. A filter on one, or a search, finds the best match."""
    shares_ids: bool = False
    """An id leaves out the connection, so the copies of one thing have the same id."""
    packed_in: str | None = None
    """The table that holds the rows in a narrow form. `table` is then a view of it."""
    in_seconds: tuple[str, ...] = ()
    """Instants that are compared and sorted as seconds since 1970, which their indexes hold."""
    rolled_up_by: tuple[str, ...] = ()
    """Fields by which each day's rows are summed ahead: see `query/rollups.py`."""

    @cached_property
    def sector(self) -> str:
        return self.key.partition(".")[0]

    @cached_property
    def primary_time(self) -> Field:
        return self.own_fields[0]

    @cached_property
    def data_fields(self) -> Sequence[Field]:
        """All but the fields that every object has."""
        return (*self.own_fields, *self.later_fields)

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        common = (SOURCE_OBJECT_ID, CONNECTION_ID, CHANGED_AT)
        fields = (ID, *self.own_fields, *common, *self.later_fields, RAW)
        return {field.name: field for field in fields}

    @cached_property
    def lookup_fields(self) -> frozenset[str]:
        """The fields by which an index finds a few rows, whatever their time."""
        time = self.primary_time.name
        return frozenset({"id", *(index[0] for index in self.indexes if time not in index)})

    @cached_property
    def has_passages(self) -> bool:
        return any(field.in_passages for field in self.later_fields)

    @cached_property
    def table(self) -> str:
        return "records_" + self.key.replace(".", "_")

    @cached_property
    def written_table(self) -> str:
        return self.packed_in or self.table

    def sort_column(self, field: Field) -> str:
        return field.column + SECONDS if field.name in self.in_seconds else field.column

    @cached_property
    def as_text(self) -> "ObjectType":
        return replace(self, in_seconds=())

    @cached_property
    def search_table(self) -> str:
        return f"{self.table}_fts"

    def field(self, name: object) -> Field:
        """Finds the field that a caller named, or raises an error that lists them."""
        field = self.fields.get(name) if isinstance(name, str) else None
        if field is None:
            raise BadArguments(unknown_name(f"{self.key} field", name, self.fields))
        return field

    def schema(self) -> dict[str, Any]:
        return {
            "object": self.key,
            "primaryTime": self.primary_time.name,
            "fields": {
                name: "local time" if field.local_of else field.kind.value
                for name, field in self.fields.items()
            },
            "fieldDocs": {name: field.doc for name, field in self.fields.items()},
            "notes": self.notes,
            "searchable": list(self.searchable),
            "examples": [{"sector": self.key, **each} for each in copy.deepcopy(self.examples)],
        }
