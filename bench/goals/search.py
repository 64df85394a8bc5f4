"""The reference search, and pruning on small ones."""

from argparse import Namespace
from collections.abc import Iterator
from statistics import geometric_mean, median

from goals.setup import Finished, Row, Setup, at_least, read_json, run
from search_tasks import TASKS
from search_versus_optuna import Case

REFERENCE = "--preset pso_bigru --target PM2.5 --features PM10,NO2,TEMP,PRES,WSPM"
SPLIT = "--split=12600,2700,2700"


def run_reference(setup: Setup, *flags: str) -> Finished:
    data = setup.data / "beijing_aotizhongxin.csv"
    return run(setup.tool, "search", data, *REFERENCE.split(), *flags, "--out", setup.work / "run", "--force")


def reference(setup: Setup) -> Iterator[Row]:
    minutes = run_reference(setup, SPLIT, "--device=cpu", f"--workers={setup.threads}").cpu_seconds / 60
    epochs = read_json(setup.work / "run" / "metrics.json")["search"]["epochs"]
    measured = f"{minutes:.0f} processor minutes, {epochs:.0f} epochs"
    yield Row("315 trials and the final training", "an hour of two cores", measured, minutes <= 120)


def workers(setup: Setup) -> Iterator[Row]:
    def seconds(count: int) -> float:
        smaller = ["--device=cpu", "--split=1600,400,400", "--iterations=1", "--epochs=3"]
        return run_reference(setup, *smaller, f"--workers={count}").seconds

    one, two = seconds(1), seconds(2)
    yield at_least("two workers against one, on 30 trials", 1.8, one / two, f"{two:.0f} s against {one:.0f}")


def small(setup: Setup) -> Iterator[Row]:
    options = Namespace(data=setup.data, program=setup.tool, work=setup.work, optuna_trials=50)
    cases = [Case(name, seed, options) for name in TASKS for seed in range(3)]
    pairs = [(case.outcome("pruned"), case.outcome("unpruned")) for case in cases]
    yield at_least(
        "fewer epochs by pruning", 4, geometric_mean(all.epochs / cut.epochs for cut, all in pairs)
    )
    losses = [cut.fitness / all.fitness for cut, all in pairs]
    loss = geometric_mean(losses) - 1
    measured = f"{loss:+.1%} ({sum(each <= 1.01 for each in losses)} of {len(cases)} within it)"
    yield Row("the pruned winner's fitness", "within 1%", measured, loss <= 0.01)
    pairs = [(case.outcome("default"), case.outcome("optuna")) for case in cases]
    shares = [ours.seconds_to_reach(theirs.fitness) / theirs.cpu_seconds for ours, theirs in pairs]
    measured = f"{sum(share <= 0.2 for share in shares)} of {len(cases)} searches"
    yield Row("reaching Optuna's error", "in a fifth of its time", measured, median(shares) <= 0.2)
