"""Position-aware attention (Zhang et al. 2017, equations 1 and 3 to 5)."""

import torch
from torch import Tensor, nn


def relative_positions(first: Tensor, last: Tensor, length: int) -> Tensor:
    """Equation 1: each token's signed distance from a half-open span. (batch,) -> (batch, length)"""
    tokens = torch.arange(length, device=first.device)
    return (tokens - first[:, None]).clamp(max=0) + (tokens - last[:, None] + 1).clamp(min=0)


class PositionEmbedding(nn.Module):
    """The matrix P. Distances beyond `reach` share a vector."""

    def __init__(self, reach: int, size: int) -> None:
        super().__init__()
        self.reach = reach
        self.table = nn.Embedding(2 * reach + 1, size)

    def forward(self, positions: Tensor) -> Tensor:
        vectors: Tensor = self.table(positions.clamp(-self.reach, self.reach) + self.reach)
        return vectors


class PositionAwareAttention(nn.Module):
    def __init__(self, *, state_size: int, summary_size: int, position_size: int, attention_size: int) -> None:
        super().__init__()
        self.w_h = nn.Linear(state_size, attention_size, bias=False)
        self.w_q = nn.Linear(summary_size, attention_size, bias=False)
        self.w_s = nn.Linear(position_size, attention_size, bias=False)
        self.w_o = nn.Linear(position_size, attention_size, bias=False)
        self.v = nn.Linear(attention_size, 1, bias=False)

    def forward(
        self, states: Tensor, summary: Tensor, subject: Tensor, filler: Tensor, padding: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the sentence vector z (batch, state) and the weights a (batch, length).

        states: (batch, length, state); summary: (batch, summary); subject and filler: (batch, length, position);
        padding: (batch, length), true past the end of a sentence.
        """
        mixed = self.w_h(states) + self.w_q(summary)[:, None] + self.w_s(subject) + self.w_o(filler)
        weights = self.v(torch.tanh(mixed)).squeeze(2).masked_fill(padding, -1e4).softmax(dim=1)
        return (weights[:, None].to(states.dtype) @ states).squeeze(1), weights
