"""Writes presets.json: the four presets at full size in PyTorch, for presets_test.cpp.

Run it from the project's root with `bench` on PYTHONPATH.
The weights follow from a formula, and a gradient is kept as a few dot products, so the file stays small.
"""

import json
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch

from torch_models import WORKLOADS, TransformerBiGru, Workload

BATCH = 9
PROBES = 4
SLOTS = (5, 3)


def pattern(name: str, shape: Sequence[int]) -> torch.Tensor:
    """Multiples of 1/512 in [-1, 1] that depend on the name. presets_test.cpp has the same formula."""
    state = sum(name.encode())
    values = []
    for _ in range(math.prod(shape)):
        state = (state * 48271 + 11) % 2147483647
        values.append((state % 1025 - 512) / 512)
    return torch.tensor(values, dtype=torch.float64).reshape(shape)


def case(workload: Workload) -> dict[str, Any]:
    slots = SLOTS if workload.preset == "transformer_bigru" else ()
    make = partial(TransformerBiGru, slots=slots) if slots else workload.model
    model = make(workload.inputs, workload.horizon).double().eval()
    for name, weight in model.named_parameters():
        weight.data = pattern(name, weight.shape) / 4
    history = pattern("history", (BATCH, workload.lookback, workload.inputs + len(slots)))
    for column, size in enumerate(slots, workload.inputs):
        history[..., column] = (history[..., column] * 512 + 512) % size
    forecast = model(history)
    forecast.backward(pattern("seed", forecast.shape))
    gradients = {
        name: {
            "shape": list(weight.shape),
            "norm": weight.grad.norm().item(),
            "dots": [(weight.grad * pattern(str(i), weight.shape)).sum().item() for i in range(PROBES)],
        }
        for name, weight in model.named_parameters()
    }
    return {
        "preset": workload.preset,
        "numbers": workload.inputs,
        "slots": slots,
        "forecast": [float(f"{value:.10g}") for value in forecast.flatten().tolist()],
        "gradients": gradients,
    }


if __name__ == "__main__":
    lines = [json.dumps(case(workload), separators=(",", ":")) for workload in WORKLOADS.values()]
    Path(__file__).with_name("presets.json").write_text("[" + ",\n".join(lines) + "]\n")
