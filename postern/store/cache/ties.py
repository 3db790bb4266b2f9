"""Stores each entity's `EntityTies`, and keeps the lists of the entities that they hide from keys.

The visibility predicate works out a list, and hands it to `keep_list`. Triggers drop every list
when anything that a limit can test changes, which a new state does not.
"""

import sqlite3

from postern.core.limits import LIMIT_FIELDS
from postern.core.objects.home import ENTITY
from postern.core.visibility import Condition, EntityTies

_TABLES = """
CREATE TABLE home_links (source TEXT, target TEXT, is_member INTEGER, PRIMARY KEY (source, target));
CREATE INDEX home_links_target ON home_links (target);
CREATE TABLE home_uncertain (source TEXT, field TEXT, PRIMARY KEY (source, field));
"""
_TESTED = ["labels" if field == "label" else field for field in LIMIT_FIELDS[ENTITY.sector]]
_OLD, _NEW = (", ".join(f"{row}.{name}" for name in _TESTED) for row in ("old", "new"))
_CHANGES = (
    f"INSERT ON {ENTITY.table}",
    f"DELETE ON {ENTITY.table}",
    f"UPDATE ON {ENTITY.table} WHEN ({_OLD}) IS NOT ({_NEW})",
)


class TieStore:
    def __init__(self, conn: sqlite3.Connection) -> None:
        self._conn = conn
        self._lists: dict[tuple[str, bool], str] = {}
        self._without_scenes = False
        conn.executescript(_TABLES)
        conn.create_function("kept_list", 1, self._kept)
        conn.create_function("keep_list", 2, self._keep)
        conn.create_function("drop_lists", 0, self._lists.clear)
        for number, change in enumerate(_CHANGES):
            conn.execute(
                f"CREATE TEMP TRIGGER drop_lists_{number} AFTER {change} "
                "BEGIN SELECT drop_lists(); END"
            )

    def replace(self, entity_id: str, ties: EntityTies) -> None:
        links = [(entity_id, each, each in ties.members) for each in ties.members | ties.mentions]
        fields = [(entity_id, field) for field in ties.uncertain]
        self._lists.clear()
        self._conn.execute("DELETE FROM home_links WHERE source = ?", (entity_id,))
        self._conn.execute("DELETE FROM home_uncertain WHERE source = ?", (entity_id,))
        self._conn.executemany("INSERT INTO home_links VALUES (?, ?, ?)", links)
        self._conn.executemany("INSERT INTO home_uncertain VALUES (?, ?)", fields)

    def clear(self) -> None:
        self._lists.clear()
        self._conn.execute("DELETE FROM home_links")
        self._conn.execute("DELETE FROM home_uncertain")

    def reachable(self, visible: Condition) -> set[str]:
        """Gives the ids that meet the condition, with scenes judged apart from what they set.

        A scene's row would name those entities, but running it does not.
        """
        links = "SELECT * FROM main.home_links WHERE source NOT GLOB 'scene.*'"
        sql = f"WITH home_links AS ({links}) SELECT entity_id FROM {ENTITY.table} WHERE "
        self._without_scenes = True
        try:
            return {found for (found,) in self._conn.execute(sql + visible.sql, visible.params)}
        finally:
            self._without_scenes = False

    def _kept(self, name: str) -> str | None:
        return self._lists.get((name, self._without_scenes))

    def _keep(self, name: str, entity_ids: str) -> str:
        self._lists[name, self._without_scenes] = entity_ids
        return entity_ids


def keep_no_lists(conn: sqlite3.Connection) -> None:
    """Lets the predicate run on a copy of the tables, where it works out its list anew."""
    conn.create_function("kept_list", 1, lambda _name: None)
    conn.create_function("keep_list", 2, lambda _name, entity_ids: entity_ids)
