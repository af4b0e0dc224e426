"""The architectures. Each maps a batch to logits, (batch, labels).

The LSTMs run forwards over padded batches, which is several times faster on a CPU than over packed ones.
Padding comes last, so it reaches no state that is read.
"""

import torch
from torch import Tensor, nn

from kbp.classifiers.settings import Optimizer, Settings
from kbp.classifiers.vocabulary import PADDING, UNKNOWN, Batch
from kbp.models.attention import PositionAwareAttention, PositionEmbedding, relative_positions

REACH = 100  # Distances beyond this share a position vector.
WINDOWS = (2, 3, 4, 5)  # The filter widths of Nguyen and Grishman 2015.


class Words(nn.Embedding):
    """The matrix E, with word dropout."""

    def __init__(self, settings: Settings, count: int, size: int) -> None:
        # A sparse gradient spares a pass over the whole table at each step, but Adam does not take one.
        super().__init__(count, size, padding_idx=PADDING, sparse=settings.optimizer != Optimizer.ADAM)
        self.unknown_rate = settings.unknown_rate

    def forward(self, input: Tensor) -> Tensor:
        if self.training:
            dropped = torch.rand(input.shape, device=input.device) < self.unknown_rate
            input = input.masked_fill(dropped & (input != PADDING), UNKNOWN)
        return super().forward(input)


class Network(nn.Module):
    """The input that the neural models share: a word vector, and a small vector for each further channel."""

    def __init__(self, settings: Settings, sizes: list[int]) -> None:
        super().__init__()
        self.words = Words(settings, sizes[0], settings.word_size)
        self.tags = nn.ModuleList(nn.Embedding(size, settings.channel_size, padding_idx=PADDING) for size in sizes[1:])
        with torch.no_grad():
            self.words.weight.mul_(0.3)  # About the spread of GloVe's values.
        self.input_size = settings.word_size + len(self.tags) * settings.channel_size
        self.dropout = nn.Dropout(settings.dropout)

    def embed(self, ids: Tensor) -> Tensor:
        """(batch, length, channels) -> (batch, length, input)"""
        return torch.cat([table(ids[:, :, i]) for i, table in enumerate([self.words, *self.tags])], dim=2)


def _stacked_lstm(settings: Settings, input_size: int) -> nn.LSTM:
    return nn.LSTM(input_size, settings.hidden_size, num_layers=2, dropout=settings.dropout, batch_first=True)


def _positions(table: PositionEmbedding, batch: Batch) -> list[Tensor]:
    """Each token's position vectors relative to the subject and to the filler: two of (batch, length, channel)."""
    length = batch.ids.shape[1]
    return [table(relative_positions(span[:, 0], span[:, 1], length)) for span in (batch.subject, batch.filler)]


def _max_pool(states: Tensor, padding: Tensor) -> Tensor:
    return states.masked_fill(padding[:, :, None], -torch.inf).max(dim=1).values


class Lstm(Network):
    """Classifies from the last state."""

    def __init__(self, settings: Settings, sizes: list[int], labels: int) -> None:
        super().__init__(settings, sizes)
        self.lstm = _stacked_lstm(settings, self.input_size)
        self.output = nn.Linear(settings.hidden_size, labels)

    def read(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Equation 2: the states (batch, length, hidden), and the summary q = h_n (batch, hidden)."""
        states = self.lstm(self.dropout(self.embed(batch.ids)))[0]
        return states, states[torch.arange(len(states)), (~batch.padding).sum(dim=1) - 1]

    def forward(self, batch: Batch) -> Tensor:
        logits: Tensor = self.output(self.dropout(self.read(batch)[1]))
        return logits


class PositionAwareLstm(Lstm):
    def __init__(self, settings: Settings, sizes: list[int], labels: int) -> None:
        super().__init__(settings, sizes, labels)
        hidden, position = settings.hidden_size, settings.channel_size
        self.positions = PositionEmbedding(REACH, position)
        if not settings.position_attention:  # With P fixed at zero, the last two terms of equation 3 vanish.
            self.positions.table.weight.requires_grad_(False).zero_()
        self.attention = PositionAwareAttention(
            state_size=hidden, summary_size=hidden, position_size=position, attention_size=hidden
        )

    def attend(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits, and the attention weights (batch, length)."""
        states, summary = map(self.dropout, self.read(batch))
        sentence, weights = self.attention(states, summary, *_positions(self.positions, batch), batch.padding)
        return self.output(sentence), weights

    def forward(self, batch: Batch) -> Tensor:
        return self.attend(batch)[0]


class Cnn(Network):
    """Nguyen and Grishman 2015: filters of several widths, then max pooling."""

    def __init__(self, settings: Settings, sizes: list[int], labels: int, *, positions: bool) -> None:
        super().__init__(settings, sizes)
        self.positions = PositionEmbedding(REACH, settings.channel_size) if positions else None
        width = self.input_size + (2 * settings.channel_size if positions else 0)
        filters = max(1, 3 * settings.hidden_size // 4)  # Their 150 for each width, at the default size.
        self.convolutions = nn.ModuleList(nn.Conv1d(width, filters, size, padding=size // 2) for size in WINDOWS)
        self.output = nn.Linear(filters * len(WINDOWS), labels)

    def forward(self, batch: Batch) -> Tensor:
        inputs = torch.cat([self.embed(batch.ids), *(_positions(self.positions, batch) if self.positions else [])], 2)
        inputs = inputs.masked_fill(batch.padding[:, :, None], 0).mT  # (batch, width, length)
        maps = torch.cat([layer(inputs)[:, :, : inputs.shape[2]] for layer in self.convolutions], dim=1)
        logits: Tensor = self.output(self.dropout(_max_pool(maps.mT, batch.padding).tanh()))
        return logits


class SdpLstm(Network):
    """Xu et al. 2015: an LSTM from each entity up to the common ancestor, each max-pooled."""

    def __init__(self, settings: Settings, sizes: list[int], labels: int) -> None:
        super().__init__(settings, sizes)
        self.lstms = nn.ModuleList(_stacked_lstm(settings, self.input_size) for _ in range(2))
        self.output = nn.Linear(2 * settings.hidden_size, labels)

    def forward(self, batch: Batch) -> Tensor:
        halves = []
        for lstm, (start, stop), backwards in zip(
            self.lstms, (batch.subject.T, batch.filler.T), (False, True), strict=True
        ):
            steps = torch.arange(int((stop - start).max()), device=stop.device)
            order = stop[:, None] - 1 - steps if backwards else start[:, None] + steps  # (batch, steps)
            ids = batch.ids.take_along_dim(order.clamp(min=0)[:, :, None], dim=1)
            halves.append(_max_pool(lstm(self.dropout(self.embed(ids)))[0], steps >= (stop - start)[:, None]))
        logits: Tensor = self.output(self.dropout(torch.cat(halves, dim=1)))
        return logits


class LogisticRegression(nn.Module):
    """Its "words" are features, and a feature's vector is its weight for each label."""

    def __init__(self, settings: Settings, sizes: list[int], labels: int) -> None:
        super().__init__()
        self.words = Words(settings, sizes[0], labels)
        nn.init.zeros_(self.words.weight)
        self.bias = nn.Parameter(torch.zeros(labels))

    def forward(self, batch: Batch) -> Tensor:
        weights: Tensor = self.words(batch.ids[:, :, 0])
        return weights.sum(dim=1) + self.bias
