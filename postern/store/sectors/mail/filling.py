"""Gives the rows that an earlier release stored the later fields, as far as their `raw` tells."""

import sqlite3
from typing import Any

import orjson

from postern.core.objects.mail import MESSAGE
from postern.core.objects.model import LABEL_SEPARATOR
from postern.core.text import ITEM_SEPARATOR, caseless
from postern.formats.mail.headers import addresses_in, is_bulk
from postern.formats.mail.parts import attachment_names
from postern.formats.mail.roles import is_starred
from postern.store.cache.clock import CHANGE_TIME
from postern.store.database import AMONG, json_list
from postern.store.sectors.mail.links import IMPORTED, numbers, relink, select

ROWS_AT_ONCE = 250

_LAST_UNFILLED = "mail_to_fill"
_COLUMNS = (
    *("cc_addresses", "cc_addresses__caseless", "attachment_names", "attachment_names__caseless"),
    *("labels", "labels__caseless", "is_bulk", "is_flagged"),
)


def last_unfilled(conn: sqlite3.Connection) -> int:
    row = conn.execute("SELECT value FROM meta WHERE name = ?", (_LAST_UNFILLED,)).fetchone()
    return int(row[0]) if row else 0


def fill_some(conn: sqlite3.Connection) -> None:
    next_rows = f"SELECT _row FROM {MESSAGE.table} WHERE _row <= ? ORDER BY _row DESC LIMIT ?"
    rows = numbers(conn, f"_row IN ({next_rows})", last_unfilled(conn), ROWS_AT_ONCE)
    # A row that a sync has written since has its fields.
    found = select(
        conn,
        "_row, connection_id, folder_name, has_attachments, json_remove(raw, '$.body')",
        f"{MESSAGE.table} WHERE _row {AMONG} AND cc_addresses IS NULL",
        json_list(rows),
    )
    cells = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(1, len(_COLUMNS) + 1))
    conn.execute(
        f"UPDATE {MESSAGE.table} SET ({', '.join(_COLUMNS)}) = ({cells}), "
        f"changed_at = {CHANGE_TIME} FROM json_each(?) WHERE _row = json_extract(value, '$[0]')",
        (json_list((row, *_cells(*rest)) for row, *rest in found),),
    )
    relink(conn, rows)
    conn.execute("DELETE FROM meta WHERE name = ?", (_LAST_UNFILLED,))
    if len(rows) == ROWS_AT_ONCE:
        conn.execute("INSERT INTO meta VALUES (?, ?)", (_LAST_UNFILLED, min(rows) - 1))


def _cells(
    connection_id: str, folder_name: str | None, has_attachments: bool, raw: dict[str, Any] | None
) -> tuple[Any, ...]:
    raw = raw or {}
    headers = raw.get("headers")
    copied = [(each or {}).get("emailAddress") or {} for each in raw.get("ccRecipients") or ()]
    cc = headers.get("cc", "") if headers else ", ".join(e.get("address") or "" for e in copied)
    names: list[str] | None = None if has_attachments else []
    labels = [each.lstrip("\\") for each in raw["labels"]] if "labels" in raw else None
    flagged = None
    if connection_id == IMPORTED:
        names = attachment_names(raw.get("attachments", []))
        labels = folder_name.split(LABEL_SEPARATOR) if folder_name else None
        flagged = is_starred(labels) if labels else None
    lists = (*_list(addresses_in(cc)), *_list(names), *_list(labels))
    return (*lists, is_bulk(headers) if headers else None, flagged)


def _list(items: list[str] | None) -> tuple[str | None, str | None]:
    if items is None:
        return None, None
    return orjson.dumps(items).decode(), caseless(ITEM_SEPARATOR.join(items)) or None
