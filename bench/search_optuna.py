"""The peer of `tidegate search`: Optuna's TPE and median pruner over PyTorch, with the same fitness."""

import math
import time

import optuna
import pandas as pd
import torch
from torch import Tensor

from search_tasks import LOOKBACK, SPACE, TRAIN_ROWS, VALIDATION_ROWS, Outcome
from torch_models import WORKLOADS, PsoBiGru

RECIPE = WORKLOADS["W2"]
MOST_EPOCHS, PATIENCE = 25, 5


def windows(scaled: Tensor, first_label: int, end: int, horizon: int) -> tuple[Tensor, Tensor]:
    spans = scaled[max(0, first_label - LOOKBACK) : end].unfold(0, LOOKBACK + horizon, 1).transpose(1, 2)
    return spans[:, :LOOKBACK].contiguous(), spans[:, LOOKBACK:, 0].contiguous()


def suggest(trial: optuna.Trial) -> dict[str, float]:
    return {
        name: (trial.suggest_int if isinstance(span["low"], int) else trial.suggest_float)(name, **span)
        for name, span in SPACE.items()
    }


class Objective:
    def __init__(self, rows: pd.DataFrame, horizon: int, seed: int) -> None:
        training = rows[:TRAIN_ROWS]
        scaled = torch.tensor(
            ((rows - training.mean()) / training.std(ddof=0)).to_numpy(), dtype=torch.float32
        )
        self.train = windows(scaled, 0, TRAIN_ROWS, horizon)
        self.validation = windows(scaled, TRAIN_ROWS, TRAIN_ROWS + VALIDATION_ROWS, horizon)
        self.inputs, self.horizon, self.seed = rows.shape[1], horizon, seed
        self.epochs = 0

    def __call__(self, trial: optuna.Trial) -> float:
        params = suggest(trial)
        hidden, layers = int(params["hidden"]), int(params["layers"])
        torch.manual_seed(self.seed)
        model = PsoBiGru(self.inputs, self.horizon, hidden, params["dropout"], layers)
        optimizer = RECIPE.optimizer(
            model.parameters(), lr=params["learning_rate"], weight_decay=params["weight_decay"], fused=True
        )
        schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=3)
        best, best_epoch = math.inf, 0
        for epoch in range(MOST_EPOCHS):
            error = self.run_epoch(model, optimizer)
            schedule.step(error)
            best, best_epoch = min((best, best_epoch), (error, epoch))
            if epoch - best_epoch >= PATIENCE:
                break
            trial.report(error, epoch)
            if trial.should_prune():
                raise optuna.TrialPruned
        return best + 1e-4 * hidden / 192 * layers

    def run_epoch(self, model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> float:
        """Returns the validation MAE."""
        self.epochs += 1
        history, labels = self.train
        model.train()
        for batch in torch.randperm(len(labels)).split(RECIPE.batch):
            RECIPE.loss(model(history[batch]), labels[batch]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), RECIPE.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
        model.eval()
        with torch.inference_mode():
            return float((model(self.validation[0]) - self.validation[1]).abs().mean())


def run_optuna(rows: pd.DataFrame, horizon: int, seed: int, trials: int) -> Outcome:
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    objective, start = Objective(rows, horizon, seed), time.process_time()
    gains: list[tuple[float, float]] = []

    def note_gain(study: optuna.Study, trial: optuna.trial.FrozenTrial) -> None:
        if study.best_trial.number == trial.number:
            gains.append((time.process_time() - start, study.best_value))

    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(seed=seed), pruner=optuna.pruners.MedianPruner()
    )
    study.optimize(objective, n_trials=trials, callbacks=[note_gain])
    return Outcome(objective.epochs, time.process_time() - start, gains)
