"""Rounds, the ratios between them, and how both are printed."""

import math
import operator
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

_COMPARISONS = {"at least": operator.ge, "over": operator.gt, "at most": operator.le}


@dataclass(frozen=True)
class Round:
    latencies: list[float]
    seconds: float
    cpu_seconds: float
    mib: float

    @classmethod
    def total(cls, parts: list["Round"]) -> "Round":
        return cls(
            [latency for part in parts for latency in part.latencies],
            sum(part.seconds for part in parts),
            sum(part.cpu_seconds for part in parts),
            max(part.mib for part in parts),
        )

    @property
    def cpu_per_call(self) -> float:
        return self.cpu_seconds / len(self.latencies)

    @property
    def p50(self) -> float:
        return median(self.latencies)

    @property
    def p99(self) -> float:
        return sorted(self.latencies)[math.ceil(len(self.latencies) * 0.99) - 1]


class Target(NamedTuple):
    what: str
    values: list[float]
    comparison: str
    bound: float

    def __str__(self) -> str:
        value = median(self.values)
        verdict = "met" if _COMPARISONS[self.comparison](value, self.bound) else "MISSED"
        spread = f"({min(self.values):.2f}-{max(self.values):.2f})" if self.values[1:] else ""
        goal = f"{self.comparison} {self.bound:g}"
        return f"{self.what:<74}{value:7.2f} {spread:<14}{goal:<13}{verdict}"


def ratios(above: list[Round], below: list[Round], figure: str) -> list[float]:
    return [getattr(a, figure) / getattr(b, figure) for a, b in zip(above, below, strict=True)]


async def alternate(
    sides: Mapping[str, Callable[[], Awaitable[Round]]], count: int
) -> dict[str, list[Round]]:
    """Every other pass runs backwards, so that a drift in the machine's speed favours no side."""
    rounds: dict[str, list[Round]] = {name: [] for name in sides}
    for turn in range(count):
        for name in reversed(list(sides)) if turn % 2 else sides:
            rounds[name].append(await sides[name]())
    print_rounds(rounds)
    return rounds


def print_rounds(sides: Mapping[str, list[Round]]) -> None:
    print(f"{'':<30}{'CPU µs/call':>12}{'calls/s':>10}{'p50 ms':>10}{'p99 ms':>10}{'MiB':>8}")
    for name, rounds in sides.items():
        print(
            f"{name:<30}{median(each.cpu_per_call for each in rounds) * 1e6:12,.0f}"
            f"{median(len(each.latencies) / each.seconds for each in rounds):10,.0f}"
            f"{median(each.p50 for each in rounds) * 1e3:10.2f}"
            f"{median(each.p99 for each in rounds) * 1e3:10.2f}"
            f"{max(each.mib for each in rounds):8.1f}"
        )
