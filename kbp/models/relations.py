"""The shipped relation network: the position-aware LSTM of Zhang et al. (2017), rearranged to judge many pairs.

The paper runs its LSTM once for each pair. Here the lower layers run once for each sentence, the upper layer once for
each subject, and only the attention once for each pair. Relations are judged separately, since a pair can have several.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from kbp.models.attention import PositionAwareAttention, PositionEmbedding, relative_positions
from kbp.models.layers import BiLSTM, Dropout
from kbp.models.words import BUCKETS, VECTOR_SIZE


class RelationNetwork(nn.Module):
    def __init__(self, *, roles: int, relations: int, lower_size: int = 160, upper_size: int = 128) -> None:
        super().__init__()
        width, state_size, position_size = 192, 2 * upper_size, 16
        self.spellings = nn.Embedding(BUCKETS, 16)
        self.roles = nn.Embedding(roles, width)
        self.mix = nn.Linear(VECTOR_SIZE + 3 * 16, width)
        self.lower = BiLSTM(width, lower_size)
        self.narrow = nn.Linear(2 * lower_size + width, width)
        self.from_subject = PositionEmbedding(12, width)
        self.likeness = nn.Embedding(4, width)
        self.upper = BiLSTM(width, upper_size)
        self.positions = PositionEmbedding(30, position_size)
        self.attention = PositionAwareAttention(
            state_size=state_size, summary_size=2 * state_size, position_size=position_size, attention_size=48
        )
        self.hidden = nn.Linear(3 * state_size + width, 256)
        self.output = nn.Linear(256, relations)
        self.dropout = Dropout(0.25)
        for table in (self.spellings, self.roles, self.from_subject.table, self.likeness):
            nn.init.normal_(table.weight, std=0.3)
        nn.init.constant_(self.output.bias, -3)

    def forward(
        self, vectors: Tensor, symbols: Tensor, lengths: Tensor, subjects: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return logits (pairs, relations) and attention (pairs, length).

        vectors: (sentences, length, VECTOR_SIZE); symbols: (sentences, length, 6), with the word, shape, part of
        speech, role, chain and surname; subjects: (subjects, 2), with the sentence and position; pairs: (pairs, 2),
        with the subject and the filler's position.
        """
        length = vectors.shape[1]
        words = self.mix(torch.cat([vectors, self.spellings(symbols[:, :, :3]).flatten(2)], dim=2))
        words = self.dropout((words + self.roles(symbols[:, :, 3])).transpose(0, 1))  # (length, sentences, width)
        shared = self.narrow(self.dropout(torch.cat([self.lower(words, lengths), words], dim=2))).transpose(0, 1)

        # Tell each word how far it is from the subject, and whether it corefers or shares a surname with it.
        sentence, subject_at = subjects.unbind(1)
        distances = relative_positions(subject_at, subject_at + 1, length)
        identities = symbols[:, :, 4:].index_select(0, sentence)
        own = _pick(symbols[:, :, 4:], sentence, subject_at)[:, None]
        alike = ((identities == own) & (own > 0)).long()
        marked = shared.index_select(0, sentence) + self.from_subject(distances)
        marked = marked + self.likeness(alike[:, :, 0] + 2 * alike[:, :, 1])
        states = self.upper(self.dropout(marked.transpose(0, 1)), lengths[sentence]).transpose(0, 1).contiguous()

        # The states at the two mentions take the place of the paper's summary vector, the last state.
        subject, filler_at = pairs.unbind(1)
        summary = torch.cat([_pick(states, subject, subject_at[subject]), _pick(states, subject, filler_at)], dim=1)
        attended, weights = self.attention(
            states.index_select(0, subject),
            summary,
            self.positions(distances[subject]),
            self.positions(relative_positions(filler_at, filler_at + 1, length)),
            torch.arange(length) >= lengths[sentence][subject, None],
        )
        features = torch.cat([attended, summary, _pick(shared, sentence[subject], filler_at)], dim=1)
        return self.output(self.hidden(self.dropout(features[None])[0]).relu()), weights


def _pick(values: Tensor, rows: Tensor, positions: Tensor) -> Tensor:
    """values[rows, positions], in a form that is quick both to train and to export."""
    return embedding(rows * values.shape[1] + positions, values.flatten(0, 1))
