"""The coreference network: it reads a passage as a sequence of mentions, and ranks each anaphor's antecedents."""

import torch
from torch import Tensor, nn

from kbp.models.attention import PositionEmbedding
from kbp.models.layers import BiLSTM
from kbp.models.words import VECTOR_SIZE

REACH = 40  # How many mentions back an antecedent may be.


class Resolver(nn.Module):
    def __init__(self, *, context_words: int, trait_values: int, size: int = 96, pair_size: int = 64) -> None:
        super().__init__()
        self.words = nn.Linear(context_words * VECTOR_SIZE, size)
        self.traits = nn.Embedding(trait_values, size)
        nn.init.normal_(self.traits.weight, std=0.2)
        self.sequence = BiLSTM(size, size // 2)
        self.dropout = nn.Dropout(0.3)
        self.anaphor = nn.Linear(2 * size, 2 * pair_size)
        self.antecedent = nn.Linear(2 * size, 2 * pair_size)
        self.mentions_apart = PositionEmbedding(12, pair_size)
        self.tokens_apart = PositionEmbedding(8, pair_size)
        self.sentences_apart = PositionEmbedding(5, pair_size)
        self.same_word = nn.Embedding(2, pair_size)
        for table in (self.mentions_apart.table, self.tokens_apart.table, self.sentences_apart.table, self.same_word):
            nn.init.normal_(table.weight, std=0.2)
        self.score = nn.Linear(pair_size, 1)

    def forward(self, vectors: Tensor, traits: Tensor, places: Tensor, anaphors: Tensor) -> tuple[Tensor]:
        """Logits (anaphors, mentions). An anaphor's score for itself is its score for having no antecedent.

        vectors: (mentions, context words, VECTOR_SIZE); places: (mentions, 3), with the token, sentence and word.
        """
        alone = self.dropout((self.words(self.dropout(vectors.flatten(1))) + self.traits(traits).sum(1)).relu())
        length = torch.ones_like(places[:, :1]).sum(0)
        states = torch.cat([alone, self.dropout(self.sequence(alone[:, None], length)[:, 0])], dim=1)
        query, query_gate = self.anaphor(states[anaphors])[:, None].chunk(2, dim=2)
        key, key_gate = self.antecedent(states)[None].chunk(2, dim=2)
        apart = anaphors[:, None] - torch.arange(places.shape[0])
        tokens, sentences, words = (places[anaphors][:, None] - places[None]).unbind(2)
        pairs = query + key + query_gate * key_gate + self.same_word((words == 0).long())
        pairs = pairs + self.mentions_apart(apart) + self.tokens_apart(tokens) + self.sentences_apart(sentences)
        # A later mention counts only in the same sentence: "After her election, Varga ..."
        barred = (apart > REACH) | (sentences < 0) | ((apart < 0) & (traits[None, :, 1] != traits[:, 1].min()))
        return (self.score(pairs.relu()).squeeze(2).masked_fill(barred, -1e4),)
