"""Creates an object's table, indexes and full-text index from its declaration."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from sqlite_utils import Database
from sqlite_utils.db import DescIndex

from postern.core.objects import Kind, ObjectType
from postern.store.cache.tables import columns, unique_columns


def create_record_tables(conn: sqlite3.Connection, objects: Iterable[ObjectType]) -> None:
    """Creates the objects' tables afresh. On disk, the migrations must come to the same."""
    db = Database(conn)
    for obj in objects:
        wanted: dict[str, Any] = {column.name: column.holds for column in columns(obj)}
        if obj.has_copies:
            wanted |= {"_copy_group": str, "_copy_rank": int}
        # The full-text index refers to rows by number, and VACUUM keeps only declared numbers.
        db.table(obj.table).create(
            {"_row": int, "changed_at": str, **wanted},
            pk="_row",
            not_null={"id", "connection_id", "_copy_rank"} & wanted.keys(),
            defaults={"_copy_rank": 0} if obj.has_copies else None,
        )
        _create_indexes(db, obj)
        if obj.searchable:
            _create_search_index(db, obj)


def _create_indexes(db: Database, obj: ObjectType) -> None:
    table = db.table(obj.table)
    table.create_index(unique_columns(obj), unique=True)
    # The scope leads, so that a query by connection_id keeps to an index in its own order.
    table.create_index(["_scope", "connection_id"])
    # One write gives many rows the same time, so a poll needs the id to read only its page.
    for index in (*obj.indexes, ("changed_at", "id") if obj.grows_large else ("changed_at",)):
        is_partial = obj.fields[index[0].removeprefix("not ")].kind is Kind.BOOLEAN
        keys = [
            (DescIndex if n[0] == "-" else str)(obj.fields[n.lstrip("-")].column)
            for n in index[is_partial:]
        ]
        # With the rank in it, an index that could answer a count alone still can.
        keys += ["_copy_rank"] if obj.has_copies else []
        if is_partial:
            name = "_".join([obj.table, *index[0].split(), "by", keys[0]])
            listed = ", ".join(f"{k} DESC" if isinstance(k, DescIndex) else k for k in keys)
            db.execute(f"CREATE INDEX {name} ON {obj.table} ({listed}) WHERE {index[0]}")
        else:
            table.create_index(keys)
    for name in obj.any_case_fields:
        key = obj.fields[name].any_case_key
        db.execute(f"CREATE INDEX {obj.table}_by_{name} ON {obj.table} ({key})")
    if obj.has_copies:
        table.create_index(["_copy_group", "_copy_rank"])
    if obj.limited_by:
        order = f"{obj.primary_time.column}, id{'' if obj.oldest_first else ' DESC'}"
        name = obj.fields[obj.limited_by].caseless_sql
        db.execute(f"CREATE INDEX {obj.table}_by_limit ON {obj.table} ({name}, {order})")


def _create_search_index(db: Database, obj: ObjectType) -> None:
    table, index = obj.table, obj.search_table
    add = f"INSERT INTO {index} (rowid, _search) VALUES (new._row, new._search);"
    drop = (
        f"INSERT INTO {index} ({index}, rowid, _search) VALUES ('delete', old._row, old._search);"
    )
    # Not enable_fts, whose trigger would index a row again at each change of a sensor's state.
    # The text is folded and spaced already, so the plainest tokenizer serves.
    for statement in (
        f"CREATE VIRTUAL TABLE {index} USING fts5"
        f"(_search, content='{table}', content_rowid='_row', tokenize='ascii', columnsize=0)",
        f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN {drop} END",
        f"CREATE TRIGGER {index}_update AFTER UPDATE OF _search ON {table} "
        f"WHEN old._search IS NOT new._search BEGIN {drop} {add} END",
    ):
        db.execute(statement)
