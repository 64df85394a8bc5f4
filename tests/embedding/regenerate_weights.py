"""Trains a GRU and a BiGRU in PyTorch, and writes their weights and outputs for weights_test.cpp."""

from pathlib import Path

import torch
from safetensors.torch import save_file


def main() -> None:
    torch.manual_seed(0)
    bigru = torch.nn.GRU(3, 5, num_layers=2, bidirectional=True, batch_first=True)
    net = torch.nn.ModuleDict({"gru": torch.nn.GRU(3, 4, batch_first=True), "head": torch.nn.Linear(4, 1)})
    x = torch.randn(2, 7, 3)

    def outputs() -> dict[str, torch.Tensor]:
        return {"states": bigru(x)[0], "forecast": net["head"](net["gru"](x)[1][-1])}

    optimizer = torch.optim.Adam([*bigru.parameters(), *net.parameters()], lr=0.02)
    for _ in range(30):
        optimizer.zero_grad()
        torch.cat([y.flatten() - 0.3 for y in outputs().values()]).square().mean().backward()
        optimizer.step()

    folder = Path(__file__).parent
    save_file(bigru.state_dict(), folder / "gru.safetensors")
    save_file(net.state_dict(), folder / "net.safetensors")
    expected = {name: y.detach().contiguous() for name, y in outputs().items()}
    save_file({"x": x} | expected, folder / "expected.safetensors")


if __name__ == "__main__":
    main()
