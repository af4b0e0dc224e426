"""What the recipes share: how a shipped network is trained and exported."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from kbp.models.loop import fit
from kbp.resources import MODELS

CHECKPOINTS = Path("build/checkpoints")


def forward(network: nn.Module, inputs: Sequence[NDArray[Any]]) -> list[Tensor]:
    """Run a network on arrays, as the product does. bfloat16 doubles the speed where the CPU has it."""
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        return [output.float() for output in network(*map(torch.tensor, inputs))]


def train_and_ship(
    name: str,
    network: nn.Module,
    *,
    losses: Callable[[random.Random], Iterator[Tensor]],
    evaluate: Callable[[], float],
    epochs: int,
    example: Sequence[NDArray[Any]],
    rate: float = 2e-3,
    checkpoints: str = "supervised",
) -> None:
    """Train with a cosine schedule, and export the best epoch."""
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    rates = [rate * (0.51 + 0.49 * math.cos(math.pi * epoch / max(1, epochs - 1))) for epoch in range(epochs)]
    for epoch in fit(
        network, optimizer, losses=losses, evaluate=evaluate, rates=rates, folder=CHECKPOINTS / name / checkpoints
    ):
        print(f"{name} epoch {epoch.number}: loss {epoch.loss:.4f}, held-out score {epoch.score:.4f}", flush=True)
    export(network, example, MODELS / f"{name}.onnx")


def export(network: nn.Module, example: Sequence[NDArray[Any]], path: Path) -> None:
    """Only the last axis of a matrix has a fixed size."""
    axes = {f"input{i}": list(range(max(1, array.ndim - 1))) for i, array in enumerate(example)}
    torch.onnx.export(
        network,
        tuple(map(torch.tensor, example)),
        path,
        input_names=list(axes),
        dynamic_axes=axes,
        dynamo=False,
    )


def quantise(name: str) -> None:
    """Ship an integer copy of a network. Seven bits cannot overflow on CPUs that lack VNNI.

    Its output depends a little on the whole batch, so it suits a network whose batch is always one passage.
    """
    source, target = MODELS / f"{name}.onnx", MODELS / f"{name}.int8.onnx"
    quantize_dynamic(source, target, op_types_to_quantize=["LSTM", "MatMul"], per_channel=True, reduce_range=True)
