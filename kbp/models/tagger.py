"""The default annotator's network: names and parts of speech from a two-layer BiLSTM."""

import torch
from torch import Tensor, nn

from kbp.models.layers import BiLSTM, Dropout
from kbp.models.words import BUCKETS, SPELLINGS, VECTOR_SIZE


class Tagger(nn.Module):
    def __init__(self, *, name_tags: int, pos_tags: int, hidden_size: int = 176, spelling_size: int = 20) -> None:
        super().__init__()
        self.spellings = nn.Embedding(BUCKETS, spelling_size)
        nn.init.normal_(self.spellings.weight, std=0.2)
        self.mix = nn.Linear(VECTOR_SIZE + SPELLINGS * spelling_size, 192)
        self.lower = BiLSTM(192, hidden_size)
        self.upper = BiLSTM(2 * hidden_size, hidden_size)
        self.dropout = Dropout(0.2)
        self.names = nn.Linear(2 * hidden_size, name_tags)
        self.parts_of_speech = nn.Linear(2 * hidden_size, pos_tags)

    def forward(self, vectors: Tensor, spellings: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """vectors: (batch, length, VECTOR_SIZE); spellings: (batch, length, SPELLINGS). Returns two sets of logits."""
        words = torch.cat([vectors, self.spellings(spellings).flatten(2)], dim=2).transpose(0, 1)
        lower = self.dropout(self.lower(self.dropout(self.mix(words).relu()), lengths))
        upper = self.dropout(self.upper(lower, lengths)) + lower
        # Parts of speech read the lower layer, which leaves the upper one to the names.
        return self.names(upper).transpose(0, 1), self.parts_of_speech(lower).transpose(0, 1)
