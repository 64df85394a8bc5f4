"""The peer of a whole `fit --preset`: it reads, scales, trains, validates each epoch, tests and saves.

It has no baselines, intervals or report. Usage: fit_with_pytorch.py WORKLOAD DATA.csv EPOCHS MODEL.pt
"""

import copy
import sys

import pandas as pd
import torch

from torch_models import WORKLOADS


def main() -> None:
    workload, epochs = WORKLOADS[sys.argv[1]], int(sys.argv[3])
    lookback, horizon = workload.lookback, workload.horizon
    table = pd.read_csv(sys.argv[2], parse_dates=["time"], index_col="time").ffill().bfill()
    train_end = int(0.7 * len(table))
    validation_end = train_end + int(0.15 * len(table))
    scaled = (table - table[:train_end].mean()) / table[:train_end].std()
    windows = torch.tensor(scaled.to_numpy(), dtype=torch.float32).unfold(0, lookback + horizon, 1).mT
    train, validation, test = (
        windows[max(0, start - lookback) : end - lookback - horizon + 1]
        for start, end in [(0, train_end), (train_end, validation_end), (validation_end, len(table))]
    )
    model = workload.model(workload.inputs, horizon)
    optimizer = workload.optimizer(model.parameters(), fused=True)

    def loss_on(batch: torch.Tensor) -> torch.Tensor:
        return workload.loss(model(batch[:, :lookback]), batch[:, lookback:, 0])

    def error_on(part: torch.Tensor) -> float:
        model.eval()
        with torch.inference_mode():
            return sum(float(loss_on(batch)) * len(batch) for batch in part.split(256)) / len(part)

    best = (float("inf"), model.state_dict())
    for _ in range(epochs):
        model.train()
        for rows in torch.randperm(len(train)).split(workload.batch):
            loss_on(train[rows]).backward()
            if workload.clip_norm:
                torch.nn.utils.clip_grad_norm_(model.parameters(), workload.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
        if (error := error_on(validation)) < best[0]:
            best = (error, copy.deepcopy(model.state_dict()))
    model.load_state_dict(best[1])
    print(f"test loss {error_on(test):.4f}")
    torch.save(best[1], sys.argv[4])


if __name__ == "__main__":
    main()
