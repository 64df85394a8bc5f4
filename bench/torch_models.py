"""The four presets in PyTorch, as the workloads W1 to W4. Parameters are named as in a model file."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional


def summary(gru: nn.GRU, x: Tensor) -> Tensor:
    """The top layer's final state in each direction, side by side."""
    final_states = gru(x)[1]
    return torch.hstack(final_states[-2 if gru.bidirectional else -1 :].unbind())


def bigru(inputs: int, hidden: int, layers: int = 1, dropout: float = 0.0) -> nn.GRU:
    return nn.GRU(inputs, hidden, layers, dropout=dropout, bidirectional=True, batch_first=True)


class BiGru(nn.Module):
    def __init__(self, inputs: int, horizon: int) -> None:
        super().__init__()
        self.gru = bigru(inputs, 64, layers=2, dropout=0.2)
        self.head = nn.Linear(128, horizon)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(summary(self.gru, x))


def two_layer_head(inputs: int, width: int, outputs: int, activation: nn.Module, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), activation, nn.Dropout(dropout), nn.Linear(width, outputs))


class PsoBiGru(nn.Module):
    def __init__(
        self, inputs: int, horizon: int, width: int = 112, dropout: float = 0.21, layers: int = 2
    ) -> None:
        super().__init__()
        self.gru = bigru(inputs, width, layers, dropout if layers > 1 else 0)
        self.head = two_layer_head(2 * width, width, horizon, nn.GELU(), dropout)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(summary(self.gru, x))


class AdditiveAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.key = nn.Linear(width, width)
        self.query = nn.Linear(width, width)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, asker: Tensor) -> Tensor:
        energy = self.key(states) + self.query(asker).unsqueeze(1)
        return torch.sum(functional.softmax(self.score(energy.tanh()), dim=1) * states, dim=1)


class AttentionGru(nn.Module):
    """Without the preset's recurrent dropout, which torch.nn.GRU does not have."""

    def __init__(self, inputs: int, horizon: int, width: int = 32) -> None:
        super().__init__()
        self.keys = nn.GRU(inputs, width, batch_first=True)
        self.query = nn.GRU(inputs, width, batch_first=True)
        self.attention = AdditiveAttention(width)
        self.dropout = nn.Dropout(0.2)
        self.head = two_layer_head(2 * width, 64, horizon, nn.ReLU(), dropout=0)

    def forward(self, x: Tensor) -> Tensor:
        query = summary(self.query, x)
        context = self.dropout(self.attention(self.keys(x)[0], query))
        return self.head(torch.hstack([context, query]))


def position_code(steps: int, width: int, period: int) -> Tensor:
    frequencies = 2 * math.pi / period / 10_000 ** (torch.arange(0, width, 2) / width)
    phases = torch.outer(torch.arange(steps), frequencies)
    code = torch.empty(steps, width)
    code[:, 0::2], code[:, 1::2] = phases.sin(), phases.cos()
    return code


class TransformerBiGru(nn.Module):
    """The input's numbers are followed by a column of slots for each vocabulary size in `slots`."""

    positions: Tensor

    def __init__(self, inputs: int, horizon: int, slots: tuple[int, ...] = (), width: int = 128) -> None:
        super().__init__()
        quarter = width // 4
        self.numbers = nn.Linear(inputs, width // 2)
        self.categories = nn.ModuleList(
            nn.Sequential(nn.Embedding(size, quarter), nn.Linear(quarter, quarter)) for size in slots
        )
        self.fuse = nn.Linear(width // 2 + quarter * len(slots), width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.register_buffer("positions", position_code(96, width, period=96), persistent=False)
        block = partial(
            nn.TransformerEncoderLayer, width, nhead=4, dim_feedforward=256, dropout=0.1, batch_first=True
        )
        self.encoder = nn.Sequential(block(), block())
        self.gru = bigru(width, 64)
        self.head = nn.Linear(128, horizon)

    def forward(self, x: Tensor) -> Tensor:
        count = self.numbers.in_features
        columns = self.numbers(x[..., :count])
        for column, embed in enumerate(self.categories, count):
            columns = torch.cat([columns, embed(x[..., column].long())], dim=-1)
        embedded = self.dropout(self.norm(self.fuse(columns)))
        return self.head(summary(self.gru, self.encoder(embedded + self.positions)))


def mixed_loss(forecast: Tensor, actual: Tensor) -> Tensor:
    """0.7 MAE + 0.3 pinball(0.9)."""
    error = actual - forecast
    return torch.mean(0.7 * error.abs() + 0.3 * torch.maximum(0.9 * error, -0.1 * error))


@dataclass(frozen=True)
class Workload:
    preset: str
    model: Callable[[int, int], nn.Module]
    lookback: int
    inputs: int
    horizon: int
    loss: Callable[[Tensor, Tensor], Tensor] = functional.mse_loss
    optimizer: Callable[..., torch.optim.Optimizer] = torch.optim.Adam
    clip_norm: float | None = None
    batch: int = 64


WORKLOADS = {
    "W1": Workload("bigru", BiGru, lookback=72, inputs=4, horizon=24),
    "W2": Workload(
        "pso_bigru",
        PsoBiGru,
        lookback=48,
        inputs=6,
        horizon=1,
        loss=functional.huber_loss,
        optimizer=partial(torch.optim.AdamW, lr=7.4e-4, weight_decay=3.1e-5),
        clip_norm=1,
    ),
    "W3": Workload("attention_gru", AttentionGru, lookback=24, inputs=1, horizon=6),
    "W4": Workload(
        "transformer_bigru", TransformerBiGru, lookback=96, inputs=7, horizon=24, loss=mixed_loss, clip_norm=1
    ),
}
