"""Writes pytorch.json: small float64 results of PyTorch that reference_test.cpp holds the engine to.

To add a case, add a module and a line in `cases` here, and a model of the same name in models.cpp.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

import layer_modules
from layer_modules import Tensors

Case = dict[str, Any]

# More than 8 rows, so that two threads each get a slice.
BATCH = 9

ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "none": nn.Identity,
    "relu": nn.ReLU,
    "gelu": nn.GELU,
    "sigmoid": nn.Sigmoid,
    "tanh": nn.Tanh,
}


class StackedGru(nn.Module):
    def __init__(self, inputs: int, hidden: int, layers: int, bidirectional: bool) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, hidden, layers, batch_first=True, bidirectional=bidirectional)

    def forward(self, x: Tensor, **initial: Tensor) -> Tensors:
        # The engine keeps a layer's directions side by side, where PyTorch stacks them.
        halves = [half for state in initial.values() for half in state.split(self.gru.hidden_size, 1)]
        states, last = self.gru(x, torch.stack(halves))
        layers = last.chunk(self.gru.num_layers)
        return {"states": states} | {f"last{i}": torch.hstack(list(layer)) for i, layer in enumerate(layers)}


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, activation: str) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, outputs)
        self.activation = ACTIVATIONS[activation]()

    def forward(self, x: Tensor) -> Tensors:
        return {"y": self.activation(self.dense(x))}


class Losses(nn.Module):
    def __init__(self, loss: str, delta: float = 1.0) -> None:
        super().__init__()
        self.loss = {"mse": nn.MSELoss(), "mae": nn.L1Loss(), "huber": nn.HuberLoss(delta=delta)}[loss]

    def forward(self, forecast: Tensor, actual: Tensor) -> Tensors:
        return {"loss": self.loss(forecast, actual)}


class Forecaster(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, hidden, batch_first=True)
        self.head = nn.Linear(hidden, outputs)

    def forward(self, x: Tensor) -> Tensors:
        return {"y": self.head(self.gru(x)[1][0])}


def draw(*shape: int) -> Tensor:
    """Multiples of 1/64, which are exact in float32 and short in JSON."""
    return torch.randint(-64, 65, shape).double() / 64


def encode(tensors: Tensors) -> dict[str, Any]:
    return {
        name: {"shape": list(tensor.shape), "values": [float(f"{v:.12g}") for v in tensor.flatten().tolist()]}
        for name, tensor in tensors.items()
    }


def start_case(model_class: type[nn.Module], settings: dict[str, Any]) -> tuple[nn.Module, Case]:
    model = model_class(**settings).double()
    model.load_state_dict({name: draw(*tensor.shape) for name, tensor in model.state_dict().items()})
    return model, {
        "model": model_class.__name__,
        "settings": settings,
        "parameters": encode(model.state_dict()),
    }


def gradient_case(model_class: type[nn.Module], settings: dict[str, Any], **shapes: tuple[int, ...]) -> Case:
    """The outputs, and every gradient given random gradients of the outputs."""
    model, case = start_case(model_class, settings)
    inputs = {name: draw(BATCH, *shape).requires_grad_() for name, shape in shapes.items()}
    outputs = model(**inputs)
    seeds = {name: draw(*output.shape) for name, output in outputs.items() if output.requires_grad}
    leaves = inputs | dict(model.named_parameters())
    gradients = torch.autograd.grad(
        [outputs[name] for name in seeds], list(leaves.values()), list(seeds.values()), materialize_grads=True
    )
    return case | {
        "inputs": encode(inputs),
        "outputs": encode(outputs),
        "seeds": encode(seeds),
        "gradients": encode(dict(zip(leaves, gradients, strict=True))),
    }


def training_case(optimizer: str, momentum: float, weight_decay: float = 0, clip_norm: float = 0) -> Case:
    """The loss of each of several steps on the mean squared error, and the weights after the last."""
    model, case = start_case(Forecaster, {"inputs": 2, "hidden": 2, "outputs": 1})
    rate, beta2, epsilon = 1 / 32, 0.99, 1e-6
    if optimizer == "sgd":
        update = torch.optim.SGD(model.parameters(), rate, momentum, weight_decay=weight_decay)
    else:
        adam = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[optimizer]
        update = adam(model.parameters(), rate, (momentum, beta2), epsilon, weight_decay)

    steps = []
    # Labels of several sizes, so that clipping acts in some steps and not in others.
    for scale in (1, 8, 1, 16):
        x, label = draw(BATCH, 2, 2), scale * draw(BATCH, 1)
        loss = nn.functional.mse_loss(model(x)["y"], label)
        update.zero_grad()
        loss.backward()
        if clip_norm:
            nn.utils.clip_grad_norm_(model.parameters(), clip_norm)
        update.step()
        steps.append({"inputs": encode({"x": x, "label": label}), "loss": float(f"{loss.item():.12g}")})
    rule = {
        "optimizer": optimizer,
        "learning_rate": rate,
        "momentum": momentum,
        "beta2": beta2,
        "epsilon": epsilon,
        "weight_decay": weight_decay,
        "clip_norm": clip_norm,
    }
    return case | {"rule": rule, "steps": steps, "trained": encode(model.state_dict())}


def plateau_case(patience: int, factor: float, floor: float) -> Case:
    """The learning rate of each epoch under ReduceLROnPlateau."""
    losses = [5, 4, 4.5, 4, 3.9999, 4.2, 3, 3.1, 3.2, 3.3, 3.4, 3.5, 3.6, 3.7, 3.8, 2, 2.1, 2.2, 2.3, 2.4]
    update = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1)
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(
        update, factor=factor, patience=patience, min_lr=floor
    )
    rates = []
    for loss in losses:
        rates.append(update.param_groups[0]["lr"])
        schedule.step(loss)
    return {"patience": patience, "factor": factor, "floor": floor, "losses": losses, "rates": rates}


def layer_cases() -> list[Case]:
    strided = {"inputs": 2, "outputs": 2, "kernel": 3, "stride": 2, "padding": 1}
    plain = {"inputs": 1, "outputs": 2, "kernel": 2, "stride": 1, "padding": 0}
    additive = {"state_width": 2, "query_width": 1, "units": 3}
    heads = {"width": 4, "heads": 2}
    return [
        gradient_case(layer_modules.Softmax, {}, x=(3,)),
        gradient_case(layer_modules.Norm, {"width": 4}, x=(4,), residual=(4,)),
        gradient_case(layer_modules.Lookup, {"width": 2}, x=(3,)),
        gradient_case(layer_modules.Convolution, strided, x=(4, 2)),
        gradient_case(layer_modules.Convolution, plain, x=(4, 1)),
        gradient_case(layer_modules.Additive, additive, states=(3, 2), query=(1,)),
        gradient_case(layer_modules.MultiHead, heads | {"causal": False}, x=(1, 4), memory=(3, 4)),
        gradient_case(layer_modules.MultiHead, heads | {"causal": True}, x=(2, 4), memory=(3, 4)),
        *(
            gradient_case(layer_modules.Encoder, heads | {"feed_forward": 3, "causal": causal}, x=(3, 4))
            for causal in (False, True)
        ),
        gradient_case(
            layer_modules.DistributionLosses,
            {"quantile": 0.25},
            forecast=(2,),
            log_variance=(2,),
            actual=(2,),
        ),
    ]


def cases() -> dict[str, list[Case]]:
    bigru = {"inputs": 2, "hidden": 3, "layers": 2, "bidirectional": True}
    gru = {"inputs": 1, "hidden": 2, "layers": 1, "bidirectional": False}
    losses: list[dict[str, Any]] = [{"loss": "mse"}, {"loss": "mae"}, {"loss": "huber", "delta": 0.75}]
    return {
        "gradients": [
            gradient_case(StackedGru, bigru, x=(3, 2), initial0=(6,), initial1=(6,)),
            gradient_case(StackedGru, gru, x=(4, 1), initial0=(2,)),
            *(
                gradient_case(Dense, {"inputs": 3, "outputs": 2, "activation": a}, x=(3,))
                for a in ACTIVATIONS
            ),
            *(gradient_case(Losses, loss, forecast=(2,), actual=(2,)) for loss in losses),
            *layer_cases(),
        ],
        "training": [
            training_case("sgd", 0.9),
            training_case("sgd", 0.5, weight_decay=0.1, clip_norm=2),
            training_case("adam", 0.9),
            training_case("adam", 0.8, weight_decay=0.1, clip_norm=2),
            training_case("adamw", 0.9, weight_decay=0.1, clip_norm=2),
        ],
        "plateau": [plateau_case(1, 0.5, 0.01), plateau_case(3, 0.1, 0)],
    }


def main() -> None:
    torch.manual_seed(0)
    # A line for each case keeps the file small and its changes easy to place.
    groups = [
        f'"{kind}": [\n' + ",\n".join(json.dumps(case, separators=(",", ":")) for case in group) + "\n]"
        for kind, group in cases().items()
    ]
    Path(__file__).with_name("pytorch.json").write_text("{" + ",\n".join(groups) + "}\n")


if __name__ == "__main__":
    main()
