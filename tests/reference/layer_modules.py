"""PyTorch's side of the reference cases for attention and the layers around it."""

import torch
from torch import Tensor, nn

Tensors = dict[str, Tensor]


def future_mask(queries: Tensor, keys: Tensor, causal: bool) -> Tensor | None:
    return torch.ones(queries.size(1), keys.size(1)).triu(1).bool() if causal else None


class Softmax(nn.Module):
    def forward(self, x: Tensor) -> Tensors:
        return {"y": x.softmax(-1)}


class Norm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, residual: Tensor) -> Tensors:
        return {"plain": self.norm(x), "added": self.norm(x + residual)}


class Lookup(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(65, width)

    def forward(self, x: Tensor) -> Tensors:
        # Inputs are multiples of 1/64 from -1 to 1.
        return {"y": self.table((64 * x).abs().long())}


class Convolution(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> None:
        super().__init__()
        self.conv = nn.Conv1d(inputs, outputs, kernel, stride, padding)

    def forward(self, x: Tensor) -> Tensors:
        return {"y": self.conv(x.transpose(1, 2)).transpose(1, 2)}


class Additive(nn.Module):
    def __init__(self, state_width: int, query_width: int, units: int) -> None:
        super().__init__()
        key, query = nn.Linear(state_width, units), nn.Linear(query_width, units)
        self.attention = nn.ModuleDict({"key": key, "query": query, "score": nn.Linear(units, 1, bias=False)})

    def forward(self, states: Tensor, query: Tensor) -> Tensors:
        parts = self.attention
        weights = parts.score(torch.tanh(parts.key(states) + parts.query(query)[:, None])).softmax(1)
        return {"context": (weights * states).sum(1), "weights": weights.squeeze(2).detach()}


class MultiHead(nn.Module):
    def __init__(self, width: int, heads: int, causal: bool) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.causal = causal

    def forward(self, x: Tensor, memory: Tensor) -> Tensors:
        context, weights = self.attention(x, memory, memory, attn_mask=future_mask(x, memory, self.causal))
        return {"context": context, "weights": weights.detach()}


class Encoder(nn.Module):
    def __init__(self, width: int, heads: int, feed_forward: int, causal: bool) -> None:
        super().__init__()
        self.encoder = nn.TransformerEncoderLayer(width, heads, feed_forward, dropout=0, batch_first=True)
        self.causal = causal

    def forward(self, x: Tensor) -> Tensors:
        mask = future_mask(x, x, self.causal)
        weights = self.encoder.self_attn(x, x, x, attn_mask=mask)[1]
        return {"y": self.encoder(x, mask), "weights": weights.detach()}


class DistributionLosses(nn.Module):
    def __init__(self, quantile: float) -> None:
        super().__init__()
        self.quantile = quantile

    def forward(self, forecast: Tensor, log_variance: Tensor, actual: Tensor) -> Tensors:
        def pinball(quantile: float) -> Tensor:
            return torch.maximum(quantile * (actual - forecast), (1 - quantile) * (forecast - actual)).mean()

        return {
            "pinball": pinball(self.quantile),
            "mixed": 0.7 * nn.functional.l1_loss(forecast, actual) + 0.3 * pinball(0.9),
            "gaussian": nn.functional.gaussian_nll_loss(forecast, actual, log_variance.exp()),
        }
