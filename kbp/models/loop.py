"""The one training loop, and the one way of batching."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from kbp.files import write_whole

Example = TypeVar("Example")


def batches(
    examples: Sequence[Example], length: Callable[[Example], int], tokens: int, rng: random.Random | None = None
) -> list[list[Example]]:
    """Group examples of similar length, up to `tokens` with padding. Given `rng`, the groups and their order vary."""
    groups: list[list[Example]] = []
    for example in sorted(rng.sample(examples, len(examples)) if rng else examples, key=length):
        if not groups or (len(groups[-1]) + 1) * length(example) > tokens:
            groups.append([])
        groups[-1].append(example)
    return rng.sample(groups, len(groups)) if rng else groups


@dataclass(frozen=True)
class Epoch:
    number: int
    loss: float
    score: float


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

    `losses` yields the loss of each batch of one epoch. Training resumes from the checkpoint in `folder`, if there is one.
    """
    history_file = folder / "history.json"
    history = [Epoch(**row) for row in json.loads(history_file.read_text())] if history_file.exists() else []

    def checkpoint(epoch: Epoch) -> str:
        return str(folder / f"epoch-{epoch.number}.safetensors")

    def best() -> Epoch:
        return max(history, key=lambda epoch: epoch.score)

    folder.mkdir(parents=True, exist_ok=True)
    if history:
        load_model(model, checkpoint(history[-1]))
    for number in range(len(history), len(rates)):
        if patience and history and number - best().number > patience:
            break
        torch.manual_seed(seed * 1000 + number)
        for group in optimizer.param_groups:
            group["lr"] = rates[number]
        model.train()
        values = []
        for loss in losses(random.Random(seed * 1000 + number)):
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimizer.step()
            values.append(loss.item())
        model.eval()
        with torch.no_grad():
            history.append(Epoch(number, sum(values) / len(values), evaluate()))
        save_model(model, checkpoint(history[-1]))
        with write_whole(history_file) as file:
            json.dump([vars(epoch) for epoch in history], file)
        for epoch in history[:-1]:
            if epoch != best():
                Path(checkpoint(epoch)).unlink(missing_ok=True)
        yield history[-1]
    load_model(model, checkpoint(best()))
    model.eval()
