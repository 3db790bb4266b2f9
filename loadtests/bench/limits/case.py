"""One comparison of a limited key with a key that has no limits."""

from collections.abc import Iterator
from typing import NamedTuple

from loadtests.bench.dataset import Question


class Case(NamedTuple):
    title: str
    sector: str
    flags: tuple[str, ...]
    """The limits, as `postern keys create` takes them."""
    limited: Iterator[Question]
    unlimited: Iterator[Question]
