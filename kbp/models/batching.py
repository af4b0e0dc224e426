"""The one way of batching. It needs no torch, so that the shipped models can use it too."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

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
