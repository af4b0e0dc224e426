"""Annotated passages, written by hand: `[Ana Ruiz|PERSON|0]` is a mention with its type and its chain."""

import re
from itertools import accumulate

from kbp.records import AnnotatedDocument, Mention, Passage, RelationMention, Type


def marked(*sentences, doc_id="doc", date=None):
    """A date has its value as a fourth part. A mention in lower case is a pronoun."""
    words, ranges, mentions = [], [], []
    for number, sentence in enumerate(sentences):
        first = len(words)
        for mention, word in re.findall(r"\[(.+?)\]|(\S+)", sentence):
            text, *marks = (mention or word).split("|")
            words += text.split()
            if marks:
                place = {"first": len(words) - len(text.split()), "last": len(words), "sentence": number}
                kind, value = "pronoun" if text.islower() else "name", next(iter(marks[2:]), None)
                mentions.append(Mention(**place, type=Type(marks[0]), chain=int(marks[1]), kind=kind, value=value))
        ranges.append((first, len(words)))
    starts = list(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
    return AnnotatedDocument(
        passage=Passage(doc_id=doc_id, text=" ".join(words), date=date),
        words=words,
        starts=starts,
        ends=[start + len(word) for start, word in zip(starts, words, strict=True)],
        tags=["X"] * len(words),
        sentences=ranges,
        mentions=mentions,
    )


def stated(doc, subject, relation, filler, confidence, voter=0):
    subject, filler = doc.mentions[subject], doc.mentions[filler]
    return RelationMention(
        doc_id=doc.passage.doc_id,
        passage_id=doc.passage.id,
        relation=relation,
        slot=relation,
        confidence=confidence,
        subject=doc.argument(subject),
        filler=doc.argument(filler),
        sentence=doc.span(*doc.sentences[filler.sentence]),
        voter=voter,
    )
