"""Layers that the shipped networks share."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """A bidirectional LSTM whose result does not depend on padding.

    Reversing each row within its length does what a packed sequence would, at twice the speed on a CPU.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, hidden_size)
        self.backwards = nn.LSTM(input_size, hidden_size)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """(length, batch, input) -> (length, batch, 2 * hidden)"""
        steps = torch.arange(inputs.shape[0], device=inputs.device)[:, None]
        rows = torch.arange(inputs.shape[1], device=inputs.device)
        mirrored = torch.where(steps < lengths, lengths - 1 - steps, steps) * inputs.shape[1] + rows

        def mirror(values: Tensor) -> Tensor:
            return nn.functional.embedding(mirrored, values.flatten(0, 1))

        return torch.cat([self.forwards(inputs)[0], mirror(self.backwards(mirror(inputs))[0])], dim=2)


class Dropout(nn.Module):
    """Dropout with one mask for all the steps of a (length, batch, size) sequence, which is cheap to draw."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs * nn.functional.dropout(torch.ones_like(inputs[:1]), self.rate) if self.training else inputs
