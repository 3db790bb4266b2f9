"""Lists an account's folders and labels for a key's limits, which follow them through renames."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from postern.core.records import Changes
from postern.providers.imap.folders import list_labels
from postern.providers.imap.link import ImapLink
from postern.providers.imap.messages import FetchedMessage
from postern.sync.writer import RecordWriter

Marks = Mapping[str, Mapping[str, Any]]
"""Each folder's `role` and `uidvalidity`, by its name."""

_LABELS = "labels"


class FolderNames:
    """Serves one sync. `before` has the folders as the last sync left them."""

    def __init__(self, writer: RecordWriter, before: Marks, now: Marks) -> None:
        self._writer, self._before, self._now = writer, before, now
        self._labels: dict[str, int | None] = writer.stored.state(_LABELS) or {}
        self._listed = False

    def note_folders(self, *, is_gmail: bool) -> None:
        stored = partial(_roles, self._before)
        self._writer.note_names("folder", _roles(self._now), stable_ids=False, stored=stored)
        if not is_gmail:
            stored = partial(_names, _validities(self._before))
            names = _names(_validities(self._now))
            self._writer.note_names("folder_name", names, stable_ids=False, stored=stored)

    async def note_labels(self, link: ImapLink, messages: Sequence[FetchedMessage]) -> None:
        """Lists Gmail's labels before these messages are written, if one may have been renamed.

        A listing takes a request for each label, so it is not made at every sync.
        """
        writer = self._writer
        cached = writer.stored.rows("mail", (each.source_id for each in messages))
        found: set[str] = set()
        lost: set[str] = set()
        for each in messages:
            found |= (own := _own_labels(each.place))
            if row := cached.get(each.source_id):
                lost |= _own_labels(row.raw) - own
        unknown = found - self._labels.keys()
        # Trash and Spam are listed too, and take other names when Gmail's language changes.
        moved = {k: v for k, v in _validities(self._before).items() if v and k not in self._now}
        may_differ = lost or moved or (found and writer.is_limited("folder_name"))
        if not (unknown or (may_differ and not self._listed)):
            return
        # A label that is not shown in IMAP, or is from before any listing, has only its name.
        before = dict.fromkeys(lost) | moved | self._labels
        unlisted = {name for name, validity in before.items() if validity is None}
        labels = dict.fromkeys(found | (unlisted - lost if unknown else unlisted))
        labels |= await link.run(list_labels)
        stored = partial(_names, before)
        writer.note_names("folder_name", _names(labels), stable_ids=False, stored=stored)
        await writer.write(Changes(state={_LABELS: labels}))
        self._labels, self._listed = labels, True


def _own_labels(place: Mapping[str, Any]) -> set[str]:
    return {each for each in place.get("labels", ()) if not each.startswith("\\")}


def _validities(marks: Marks) -> dict[str, int | None]:
    return {name: mark.get("uidvalidity") for name, mark in marks.items()}


def _names(validities: Mapping[str, int | None]) -> dict[str, str]:
    """Gives each folder an id: its UIDVALIDITY if no other has that, and otherwise its name too."""
    uses = Counter(validities.values())
    return {
        str(validity) if validity and uses[validity] == 1 else f"{validity} {name}": name
        for name, validity in validities.items()
    }


def _roles(marks: Marks) -> dict[str, str]:
    return {thing: marks[name]["role"] for thing, name in _names(_validities(marks)).items()}
