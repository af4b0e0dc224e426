"""The one training loop."""

import json
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, load_model, save_file, save_model
from torch import Tensor, nn

from kbp.errors import KbpError
from kbp.files import write_whole


@dataclass(frozen=True)
class Epoch:
    number: int
    loss: float
    score: float


def clip_gradients(model: nn.Module, limit: float) -> None:
    """As `clip_grad_norm_`, which does not take the sparse gradients of large embedding tables."""
    parts = []
    for weight in model.parameters():
        if weight.grad is not None and weight.grad.is_sparse:
            weight.grad = weight.grad.coalesce()
            parts.append(weight.grad.values())
        elif weight.grad is not None:
            parts.append(weight.grad)
    scale = (limit / torch.stack([part.norm() for part in parts]).norm()).clamp(max=1)
    for part in parts:
        part.mul_(scale)


def _save_state(optimizer: torch.optim.Optimizer, path: Path) -> None:
    states = optimizer.state_dict()["state"].items()
    save_file(
        {
            f"{i}.{name}": value.contiguous()
            for i, state in states
            for name, value in state.items()
            if value is not None
        },
        path,
    )


def _load_state(optimizer: torch.optim.Optimizer, path: Path) -> None:
    states: dict[int, dict[str, Tensor]] = {}
    for key, value in load_file(path).items():
        i, _, name = key.partition(".")
        states.setdefault(int(i), {})[name] = value
    optimizer.load_state_dict({**optimizer.state_dict(), "state": states})


def fit(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    *,
    losses: Callable[[random.Random], Iterator[Tensor]],
    evaluate: Callable[[], float],
    rates: Sequence[float],
    folder: Path,
    seed: int = 0,
    patience: int | None = None,
) -> Iterator[Epoch]:
    """Train for one epoch at each learning rate, and leave the model with the weights that scored best.

    A parameter group with a `rate_share` learns at that share of the rate.

    `losses` yields the loss of each batch of one epoch. If `folder` has a checkpoint, training resumes from it and
    ends as it would have without the break.
    """
    history_file = folder / "history.json"
    history = [Epoch(**row) for row in json.loads(history_file.read_text())] if history_file.exists() else []

    def checkpoint(epoch: Epoch) -> str:
        return str(folder / f"epoch-{epoch.number}.safetensors")

    def state(epoch: Epoch) -> Path:
        return folder / f"optimizer-{epoch.number}.safetensors"

    def best() -> Epoch:
        """Of equals the latest, since a small dev set reaches its top score before the model is sure of anything."""
        return max(reversed(history), key=lambda epoch: epoch.score)

    folder.mkdir(parents=True, exist_ok=True)
    if history:
        load_model(model, checkpoint(history[-1]))
        if state(history[-1]).exists():
            _load_state(optimizer, state(history[-1]))
    for number in range(len(history), len(rates)):
        if patience and history and number - max(history, key=lambda epoch: epoch.score).number > patience:
            break
        torch.manual_seed(seed * 1000 + number)
        for group in optimizer.param_groups:
            group["lr"] = rates[number] * group.get("rate_share", 1)
        model.train()
        values = []
        for loss in losses(random.Random(seed * 1000 + number)):
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            clip_gradients(model, 5.0)
            # Not checking is the default, but sparse updates warn unless it is chosen.
            with torch.sparse.check_sparse_tensor_invariants(False):  # type: ignore[no-untyped-call]
                optimizer.step()
            values.append(loss.item())
            if not math.isfinite(values[-1]):
                raise KbpError(f"training diverged in epoch {number + 1}; lower the learning rate")
        model.eval()
        with torch.no_grad():
            history.append(Epoch(number, sum(values) / len(values), evaluate()))
        save_model(model, checkpoint(history[-1]))
        _save_state(optimizer, state(history[-1]))
        with write_whole(history_file) as file:
            json.dump([vars(epoch) for epoch in history], file)
        for epoch in history[:-1]:
            state(epoch).unlink(missing_ok=True)
            if epoch != best():
                Path(checkpoint(epoch)).unlink(missing_ok=True)
        yield history[-1]
    load_model(model, checkpoint(best()))
    model.eval()
