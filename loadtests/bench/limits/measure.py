"""Fills a gateway, and has each case's two keys take turns on it."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from loadtests.bench.limits import house, stored
from loadtests.bench.limits.case import Case
from loadtests.bench.load import interleave
from loadtests.bench.report import Target, ratios
from loadtests.bench.servers import Gateway, gateway
from loadtests.bench.sizes import Sizes
from tests.rig import home_assistant


async def _compare(server: Gateway, case: Case, sizes: Sizes) -> Target:
    keys = (case.title, case.flags, case.limited), ("no limits", (), case.unlimited)
    sides = []
    for name, flags, questions in keys:
        create = ("keys", "create", uuid4().hex, "--sectors", case.sector, *flags)
        key = server.postern.json(*create)["key"]
        sides.append(replace(server, name=name, key=key, questions=questions))
        await sides[-1].open_sessions(sizes.few_sessions)
    limited, unlimited = await interleave(sides, sizes)
    figures = ratios(limited, unlimited, "cpu_per_call")
    return Target(f"CPU per call, {case.title}", figures, "at most", 1.15)


async def limits(sizes: Sizes) -> list[Target]:
    with (
        tempfile.TemporaryDirectory() as folder,
        gateway("Postern", sizes.rows, partial(stored.fill, sizes.rows)) as server,
    ):
        stored.write_samples(export := Path(folder, "export.zip"), sizes.rows)
        server.postern.json("import", str(export))
        targets = [await _compare(server, case, sizes) for case in stored.cases(sizes.rows)]
        with home_assistant.running(Path(folder)) as real:
            await house.add_lights(real)
            server.connect_house(real)
            return targets + [await _compare(server, case, sizes) for case in house.cases()]
