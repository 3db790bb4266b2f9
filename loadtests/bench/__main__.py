"""Measures Postern beside its peers. A missed target is printed; a wrong answer fails the run."""

import argparse
import asyncio
import signal
import time
from dataclasses import replace

import uvloop

from loadtests.bench.action import action
from loadtests.bench.client import WrongAnswer
from loadtests.bench.contention import contention
from loadtests.bench.household.data import WRITERS
from loadtests.bench.household.measure import household
from loadtests.bench.importing import health_import
from loadtests.bench.limits.measure import limits
from loadtests.bench.memory import memory, unread
from loadtests.bench.sizes import QUICK, Sizes
from loadtests.bench.throughput import peers, scale
from tests.rig.install import Unavailable

MEASURES = {
    **{each.__name__: each for each in (peers, scale, limits, action, contention, memory, unread)},
    "import": health_import,
    "household": household,
}
MEASURE_SECONDS = 3_600


async def measure(names: list[str], sizes: Sizes) -> None:
    for name in names:
        print(f"\n{name}", flush=True)
        began = time.monotonic()
        async with asyncio.timeout(MEASURE_SECONDS):
            targets = await MEASURES[name](sizes)
        print("", *targets, f"({name} took {time.monotonic() - began:.0f} s)", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m loadtests.bench", description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; default all")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it works")
    parser.add_argument("--sectors", help=f"for household, some of {','.join(WRITERS)}")
    options = parser.parse_args()
    sectors = tuple(options.sectors.split(",")) if options.sectors else ()
    if unknown := [name for name in sectors if name not in WRITERS]:
        parser.error(f"the household has no {unknown[0]}: choose from {','.join(WRITERS)}")
    sizes = replace(QUICK if options.quick else Sizes(), household_sectors=sectors)
    if unknown := [name for name in options.measures if name not in MEASURES]:
        parser.error(f"no measure is named {unknown[0]}: choose from {', '.join(MEASURES)}")
    # So that SIGTERM stops the servers too, as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        uvloop.run(measure(options.measures or list(MEASURES), sizes))
    except (WrongAnswer, Unavailable) as error:
        raise SystemExit(f"The measure failed: {error}") from None


if __name__ == "__main__":
    main()
