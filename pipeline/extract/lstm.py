"""The shipped position-aware LSTM, as an extractor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kbp.models.batching import batches
from kbp.models.runtime import pad, run_network
from kbp.models.words import Floats, Ints, shipped_words
from kbp.pipeline.candidates import topic
from kbp.pipeline.extract.units import Units
from kbp.records import AnnotatedDocument, Candidate, Prediction, Type
from kbp.slots import SLOTS

RELATIONS = {relation: i for i, relation in enumerate(SLOTS.relations)}
ROLES = 1 + 3 * len(Type)  # A plain word, or a mention of some type and kind.
WORD, SHAPE, TAG, ROLE, CHAIN, SURNAME = range(6)  # The columns of a sentence's symbols.
_TYPE_ROLES = {type: 1 + 3 * i for i, type in enumerate(Type)}
_KIND_ROLES = {"name": 0, "nominal": 1, "pronoun": 2}
_FAINTEST = 0.03


@dataclass
class Sentence:
    """One sentence's units, after a first unit that is the passage's topic or else blank."""

    index: int
    vectors: Floats
    symbols: Ints
    candidates: list[Candidate]
    pairs: list[tuple[int, int]]  # The positions of each candidate's subject and filler.


def encode(doc: AnnotatedDocument, units: Units, candidates: Sequence[Candidate]) -> list[Sentence]:
    features = shipped_words().encode(doc.words)
    vectors = np.add.reduceat(shipped_words().vectors(features[:, 0]), units.firsts)
    vectors /= np.sqrt(units.lasts - units.firsts, dtype=np.float32)[:, None]
    symbols = np.zeros((len(vectors), 6), np.int64)
    symbols[:, [WORD, SHAPE]] = features[units.lasts - 1, 1:3]
    symbols[:, TAG] = shipped_words().encode(doc.tags)[units.lasts - 1, 1]
    symbols[units.of_mention, ROLE] = [_TYPE_ROLES[m.type] + _KIND_ROLES[m.kind] for m in doc.mentions]
    symbols[units.of_mention, CHAIN] = [m.chain + 1 for m in doc.mentions]
    names = [unit for unit, m in zip(units.of_mention, doc.mentions, strict=True) if m.kind == "name"]
    symbols[names, SURNAME] = symbols[names, WORD] + 1
    subject = topic(doc)
    placed = defaultdict(list)
    for candidate in candidates:
        index, *pair = units.place(candidate)
        placed[index].append((candidate, (pair[0] + 1, pair[1] + 1)))
    sentences = []
    for index, pairs in placed.items():
        rows = [0 if subject is None else units.of_mention[subject], *range(*units.sentences[index])]
        sentence = Sentence(index, vectors[rows], symbols[rows], [c for c, _ in pairs], [pair for _, pair in pairs])
        sentence.vectors[0] *= subject is not None
        sentence.symbols[0] *= subject is not None
        sentences.append(sentence)
    return sentences


def network_inputs(sentences: Sequence[Sentence]) -> tuple[Floats, Ints, Ints, Ints, Ints]:
    """Vectors, symbols and lengths; then each subject's sentence and position; then each pair's subject and filler."""
    subjects: dict[tuple[int, int], int] = {}
    pairs = [
        (subjects.setdefault((i, subject), len(subjects)), filler)
        for i, sentence in enumerate(sentences)
        for subject, filler in sentence.pairs
    ]
    lengths = np.array([len(sentence.symbols) for sentence in sentences])
    vectors, symbols = pad([s.vectors for s in sentences]), pad([s.symbols for s in sentences])
    return vectors, symbols, lengths, np.array(list(subjects)), np.array(pairs)


@dataclass(frozen=True)
class LstmExtractor:
    device: str = "cpu"
    version: str = "lstm"  # The cache's keys already cover the shipped code and weights.

    def predict(self, doc: AnnotatedDocument, candidates: Sequence[Candidate]) -> list[Prediction]:
        if not candidates:
            return []
        units = Units(doc)
        widths = units.lasts - units.firsts
        predictions = []
        for batch in batches(encode(doc, units, candidates), lambda sentence: len(sentence.symbols), 200):
            logits, attention = run_network("relations", network_inputs(batch), self.device)
            odds = 1 / (1 + np.exp(-logits.clip(-30, 30)))
            judged = [(sentence.index, candidate) for sentence in batch for candidate in sentence.candidates]
            for row, column in np.argwhere(odds > _FAINTEST).tolist():
                (index, candidate), relation = judged[row], SLOTS.relations[column]
                if relation in candidate.relations:
                    width = widths[slice(*units.sentences[index])]
                    weights = attention[row, 1 : 1 + len(width)].repeat(width).astype(float).round(2).tolist()
                    confidence = round(float(odds[row, column]), 3)
                    predictions.append(
                        Prediction(candidate=candidate, relation=relation, confidence=confidence, attention=weights)
                    )
        return predictions
