"""A passage as the extractors read it: each mention is one unit, and so is each other token."""

from typing import NamedTuple

import numpy as np

from kbp.records import AnnotatedDocument, Candidate

TOPIC = -1


class Placed(NamedTuple):
    """Where a candidate lies: its sentence, and two offsets in units from the sentence's start, or TOPIC."""

    sentence: int
    subject: int
    filler: int


class Units:
    def __init__(self, doc: AnnotatedDocument) -> None:
        self._mentions = doc.mentions
        opens = np.ones(len(doc.words), bool)
        for mention in doc.mentions:
            opens[mention.first + 1 : mention.last] = False
        unit_of = (opens.cumsum() - 1).tolist()
        self.firsts = np.flatnonzero(opens)  # Each unit's range of tokens.
        self.lasts = np.append(self.firsts[1:], len(opens))
        self.of_mention: list[int] = [unit_of[mention.first] for mention in doc.mentions]
        self.sentences: list[tuple[int, int]] = [
            (unit_of[first], unit_of[last - 1] + 1) for first, last in doc.sentences
        ]

    def place(self, candidate: Candidate) -> Placed:
        subject, filler = self._mentions[candidate.subject].sentence, self._mentions[candidate.filler].sentence
        sentence = max(subject, filler)
        start = self.sentences[sentence][0]
        return Placed(
            sentence,
            self.of_mention[candidate.subject] - start if subject == sentence else TOPIC,
            self.of_mention[candidate.filler] - start if filler == sentence else TOPIC,
        )
