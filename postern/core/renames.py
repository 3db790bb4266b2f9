"""Follows the names in a key's limits through renames, so that no rename widens a key."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from postern.core.limits import LimitRule
from postern.core.text import caseless, storable

# A role is for any number of folders, so to follow one folder to its new role would show them all.
_ROLE = "mail:folder"


class Rename(NamedTuple):
    connection_id: str
    key: str
    """The limit's `sector:field`."""
    old: str
    """A digest, since the old name may be one that the owner has erased."""
    new: str
    certain: bool
    """False if rows under the new name may belong to something else."""


@dataclass(frozen=True, eq=False)
class Renames:
    """Every recorded rename, oldest first. It compares by identity, so it is a cheap cache key."""

    log: tuple[Rename, ...] = ()

    def connections(self, rule: LimitRule) -> set[str]:
        """Gives the connections in which the rule's field has had a rename since it was made."""
        return {each.connection_id for each in self.log[rule.since :] if each.key == rule.key}

    def names(self, rule: LimitRule, connection_id: str | None, *, hides: bool) -> set[str]:
        """Gives the names that a rule's value now stands for in one connection.

        A rule that hides follows every rename that may be of its thing. A rule that shows follows
        only certain ones, and gives up a name that its thing has left or something else has taken.
        """
        names = {name_digest(rule.value): caseless(rule.value)}
        for each in self.log[rule.since :]:
            if (each.connection_id, each.key) != (connection_id, rule.key):
                continue
            if each.old in names and (hides or (each.certain and each.key != _ROLE)):
                if not hides:
                    del names[each.old]
                names[name_digest(each.new)] = each.new
            elif each.old not in names and not hides:
                names.pop(name_digest(each.new), None)
        return set(names.values())

    def names_since_renames(self, rule: LimitRule, *, hides: bool) -> list[set[str]]:
        """Gives a rule's `names` in each of its `connections`."""
        return [self.names(rule, each, hides=hides) for each in self.connections(rule)]


def name_digest(name: str) -> str:
    return hashlib.blake2b(caseless(storable(name)).encode(), digest_size=8).hexdigest()


def find_renames(
    before: Mapping[str, str],
    after: Mapping[str, str],
    past: Mapping[str, Sequence[str]],
    *,
    stable_ids: bool,
) -> Iterator[tuple[str, str, bool]]:
    """Compares two listings by id, and yields the `old`, `new` and `certain` of each rename.

    `before` holds digests, `after` holds names, and `past` holds the digests of each thing's former
    names. A rename is certain only if nothing else has ever had the new name, since a row may lag
    behind its listing for any time. Where ids may change with a name, each thing that has appeared
    may be any that has vanished.
    """
    now = {thing: name_digest(name) for thing, name in after.items()}
    holders = defaultdict[str, set[str]](set)
    former = [(thing, digest) for thing, digests in past.items() for digest in digests]
    for thing, digest in (*before.items(), *now.items(), *former):
        holders[digest].add(thing)
    vanished = set() if stable_ids else {old for thing, old in before.items() if thing not in now}
    unclaimed = vanished - {digest for thing, digest in now.items() if thing not in before}
    for thing, digest in now.items():
        new = caseless(storable(after[thing]))
        if thing not in before:
            # A name that only changed its id is no rename, unless another name went with it.
            olds = {*(unclaimed if digest in vanished else vanished), *past.get(thing, ())[-1:]}
            yield from ((old, new, False) for old in sorted(olds - {digest}))
        elif before[thing] != digest:
            yield before[thing], new, holders[digest] == {thing}


def find_regroupings(
    before: Mapping[str, str], after: Mapping[str, str]
) -> Iterator[tuple[str, str, bool]]:
    """Finds the renames of things that have no id, from the name that each member is under.

    A name has been replaced if most of its members are now under another, or if several of them
    make up most of another. So two calendars may share an event and stay two.
    """
    digests = {name: name_digest(name) for name in set(after.values())}
    sizes = Counter(before.values())
    new_sizes = Counter({**before, **{each: digests[n] for each, n in after.items()}}.values())
    moves = Counter((before[each], name) for each, name in after.items() if each in before)
    for (old, name), moved in moves.items():
        fills_new = moved > 1 and 2 * moved > new_sizes[digests[name]]
        if old != digests[name] and (2 * moved > sizes[old] or fills_new):
            yield old, caseless(storable(name)), False
