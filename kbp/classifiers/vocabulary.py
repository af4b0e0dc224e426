"""From tokens to padded batches of numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kbp.classifiers.tokens import Tokens
from kbp.records import Record

PADDING, UNKNOWN, FIRST_KNOWN = 0, 1, 2


@dataclass(frozen=True)
class Encoded:
    ids: Tensor  # (length, channels)
    spans: tuple[int, int, int, int]  # The subject's start and stop, then the filler's.

    def __len__(self) -> int:
        return self.ids.shape[0]


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # (batch, length, channels)
    subject: Tensor  # (batch, 2): start and stop
    filler: Tensor  # (batch, 2)

    @classmethod
    def of(cls, items: Sequence[Encoded], device: torch.device) -> Self:
        ids = pad_sequence([item.ids for item in items], batch_first=True, padding_value=PADDING)
        spans = torch.tensor([item.spans for item in items], device=device)
        return cls(ids.to(device), spans[:, :2], spans[:, 2:])

    @property
    def padding(self) -> Tensor:
        """(batch, length), true past the end of each item."""
        return self.ids[:, :, 0] == PADDING


class Vocabulary(Record):
    """The known strings of each channel."""

    channels: list[list[str]]

    @classmethod
    def of(cls, items: Sequence[Tokens], min_count: int) -> Self:
        columns = zip(*(item.channels for item in items), strict=True)
        counts = [Counter(token for tokens in column for token in tokens) for column in columns]
        return cls(channels=[[token for token, n in count.most_common() if n >= min_count] for count in counts])

    @cached_property
    def ids(self) -> list[dict[str, int]]:
        return [{token: id for id, token in enumerate(channel, FIRST_KNOWN)} for channel in self.channels]

    @property
    def sizes(self) -> list[int]:
        return [FIRST_KNOWN + len(channel) for channel in self.channels]

    def encode(self, item: Tokens) -> Encoded:
        rows = [[ids.get(token, UNKNOWN) for token in row] for ids, row in zip(self.ids, item.channels, strict=True)]
        return Encoded(
            torch.tensor(rows).T, (item.subject.start, item.subject.stop, item.filler.start, item.filler.stop)
        )
