"""Large files, memory, and the first build."""

import shutil
from collections.abc import Iterator

from features import size_and_memory
from goals.setup import BENCH, Row, Setup, run


def rows(setup: Setup) -> Iterator[Row]:
    yield from size_and_memory(setup.build, setup.threads)


def demo(setup: Setup) -> Iterator[Row]:
    clone = setup.work / "clone"
    shutil.rmtree(clone, ignore_errors=True)
    run("git", "clone", BENCH.parent, clone)
    minutes = run(clone / "run", "demo", CMAKE_BUILD_PARALLEL_LEVEL=str(setup.threads)).seconds / 60
    shutil.rmtree(clone)
    yield Row(
        "`./run demo` in a fresh clone, its packages installed", "5 min", f"{minutes:.1f} min", minutes <= 5
    )
