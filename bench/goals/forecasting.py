"""The presets' forecasts against ONNX Runtime and PyTorch."""

from argparse import Namespace
from collections.abc import Iterator
from statistics import geometric_mean

from forecast_versus_peers import Contest
from goals.setup import Row, Setup, at_least
from torch_models import WORKLOADS


def rows(setup: Setup) -> Iterator[Row]:
    options = Namespace(build=setup.build, threads=setup.threads, seconds=0.3, rounds=3)
    contests = {name: Contest(name, setup.work, options) for name in WORKLOADS}
    for work, measure, each, mean in [
        ("one window", Contest.one_window, 1, 2),
        ("256 windows", Contest.many_windows, 1, 2.2),
        ("`predict` from start to exit", Contest.start_to_exit, 10, 10),
    ]:
        ratios = []
        for name, contest in contests.items():
            times = measure(contest)
            ratios.append(times.peer_ms / times.tidegate_ms)
            detail = f"{times.tidegate_ms:.3g} ms against {times.peer_ms:.3g}"
            yield at_least(f"{work}, {name}", each, ratios[-1], detail)
        yield at_least(f"{work}, geometric mean", mean, geometric_mean(ratios))
    yield Row("256 windows with AMX", "4x", "there are no AMX kernels", None)
