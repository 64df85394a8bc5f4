"""The CUDA kernels against cuDNN and PyTorch, in float32 on both sides."""

from collections.abc import Callable, Iterator
from statistics import geometric_mean

import torch

from goals.layer import contest, slowest
from goals.search import SPLIT, run_reference
from goals.setup import Row, Setup, at_least
from gpu_versus_pytorch import Graphed, fastest_rounds, pytorch_ms, without_tf32
from torch_models import WORKLOADS

GOALS = {
    "a BiGRU layer against cuDNN, widths 16-192": "2x, and none slower",
    "W1-W4 against PyTorch in a CUDA graph": "2x",
    "multi-head attention against PyTorch's fused kernel": "1.2x",
    "additive attention against compiled PyTorch": "2x",
    "the reference search": "3 min",
}


def additive(states: torch.Tensor, keys: torch.Tensor, query: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    return ((torch.tanh(keys + query) @ v).softmax(1) * states).sum(1)


def attention_ratio(
    command: list[object], peer: Callable[..., torch.Tensor], shapes: list[tuple[int, ...]]
) -> float:
    inputs = [torch.randn(shape, device="cuda", requires_grad=True) for shape in shapes]
    d_out = torch.randn_like(peer(*inputs).detach())
    # Without a graph, Python would take longer than the kernels. Both sides wait after each run.
    graphed = Graphed(lambda: torch.autograd.grad(peer(*inputs), inputs, d_out))
    theirs = pytorch_ms(graphed, 0.5, steps_per_wait=1)
    return theirs / contest(*command, "--benchmark_filter=backward/cuda")[0].ms


def rows(setup: Setup) -> Iterator[Row]:
    if not torch.cuda.is_available():
        yield from (Row(work, target, "no GPU", None) for work, target in GOALS.items())
        return
    without_tf32()
    layer, step, multi_head, additive_work, search = GOALS
    shapes = [f"--shape=64,72,64,{width}" for width in (16, 32, 64, 96, 128, 160, 192)]
    timings = contest(setup.program("gru_kernels"), "--benchmark_filter=backward/(cuda|cuDNN)", *shapes)
    ours = [timing for timing in timings if timing.contender == "cuda"]
    yield at_least(layer, 2, geometric_mean(timing.ratio for timing in ours))
    yield slowest("the worst width", ours)
    for name in WORKLOADS:
        ms, eager, graph = fastest_rounds(name, setup.program("train_steps"), 2, 0.5)
        yield at_least(step.replace("W1-W4", name), 2, graph / ms, f"{eager / ms:.1f}x eager")

    program, fused = setup.program("attention_kernels"), torch.nn.functional.scaled_dot_product_attention
    ratio = attention_ratio([program, "--shape=64,96,96,4,32"], fused, [(64, 4, 96, 32)] * 3)
    yield at_least(multi_head, 1.2, ratio)
    sizes: list[tuple[int, ...]] = [(64, 96, 128), (64, 96, 64), (64, 1, 64), (64, 1)]
    ratio = attention_ratio([program, "additive", "--shape=64,96,128,64"], torch.compile(additive), sizes)
    yield at_least(additive_work, 2, ratio)
    minutes = run_reference(setup, SPLIT, "--device=cuda").seconds / 60
    yield Row(search, GOALS[search], f"{minutes:.1f} min", minutes <= 3)
