"""The four presets in PyTorch, as the workloads W1 to W4."""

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
    """Its parameters have the names and shapes of the `bigru` preset's model file."""

    def __init__(self, inputs: int, horizon: int) -> None:
        super().__init__()
        self.gru = bigru(inputs, 64, layers=2, dropout=0.2)
        self.head = nn.Linear(128, horizon)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(summary(self.gru, x))


class PsoBiGru(nn.Module):
    def __init__(self, inputs: int, horizon: int, width: int = 112, dropout: float = 0.21) -> None:
        super().__init__()
        self.gru = bigru(inputs, width, layers=2, dropout=dropout)
        self.hidden = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(width, horizon)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.dropout(functional.gelu(self.hidden(summary(self.gru, x)))))


class AttentionGru(nn.Module):
    """Without the preset's recurrent dropout, which torch.nn.GRU does not have."""

    def __init__(self, inputs: int, horizon: int, width: int = 32) -> None:
        super().__init__()
        self.key_gru = nn.GRU(inputs, width, batch_first=True)
        self.query_gru = nn.GRU(inputs, width, batch_first=True)
        self.key_projection = nn.Linear(width, width)
        self.query_projection = nn.Linear(width, width)
        self.score = nn.Linear(width, 1, bias=False)
        self.dropout = nn.Dropout(0.2)
        self.hidden = nn.Linear(2 * width, 64)
        self.head = nn.Linear(64, horizon)

    def forward(self, x: Tensor) -> Tensor:
        keys, _ = self.key_gru(x)
        query = summary(self.query_gru, x)
        energy = self.key_projection(keys) + self.query_projection(query).unsqueeze(1)
        attention = functional.softmax(self.score(energy.tanh()), dim=1)
        context = self.dropout(torch.sum(attention * keys, dim=1))
        return self.head(self.hidden(torch.hstack([context, query])).relu())


def position_code(steps: int, width: int, period: int) -> Tensor:
    frequencies = 2 * math.pi / period / 10_000 ** (torch.arange(0, width, 2) / width)
    phases = torch.outer(torch.arange(steps), frequencies)
    code = torch.empty(steps, width)
    code[:, 0::2], code[:, 1::2] = phases.sin(), phases.cos()
    return code


class TransformerBiGru(nn.Module):
    def __init__(self, inputs: int, horizon: int, lookback: int = 96, width: int = 128) -> None:
        super().__init__()
        self.numeric = nn.Linear(inputs, width // 2)
        self.join = nn.Linear(width // 2, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.positions = position_code(lookback, width, period=96)
        block = partial(
            nn.TransformerEncoderLayer, width, nhead=4, dim_feedforward=256, dropout=0.1, batch_first=True
        )
        self.encoder = nn.Sequential(block(), block())
        self.gru = bigru(width, 64)
        self.head = nn.Linear(128, horizon)

    def forward(self, x: Tensor) -> Tensor:
        embedded = self.dropout(self.norm(self.join(self.numeric(x))))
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
