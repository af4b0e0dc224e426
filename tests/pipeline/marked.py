"""Hand-built documents, which need no trained model.

A name is marked `[Ines Varga|PERSON]`. Mentions with the same number corefer: `[Ines Varga|PERSON#1] ... [she|#1]`.
A word is tagged as in `died/VBD`; otherwise it is a noun, unless it is a number or one of a few small words.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

from kbp.pipeline.annotate import annotate
from kbp.pipeline.annotate.analysis import Analysis
from kbp.pipeline.annotate.tokens import split_sentences, tokenise, words_of
from kbp.pipeline.infer import infer
from kbp.records import Entity, Passage, Query, RelationMention
from kbp.settings import Settings
from kbp.slots import SLOTS

_MARK = re.compile(r"\[([^|\]]+)\|([A-Z_]*)(?:#(\d+))?\]|([a-z]+)/([A-Z]{2,3})\b")
_TAGS = {"DT": "the a an this", "IN": "in of on at by for from with as", "CC": "and or", "VBD": "was were said"}
_TAG_OF = {word: tag for tag, words in _TAGS.items() for word in words.split()}


@dataclass
class FakeAnnotator:
    analysis: Analysis
    version = "fake"

    def analyse(self, text):
        return self.analysis


def analysed(marked):
    """The plain text, and the analysis that the marks describe."""

    def plain(text):
        return _MARK.sub(lambda match: match[1] or match[4], text)

    text = plain(marked)
    starts, ends = tokenise(text)
    words = words_of(text, starts, ends)
    tags = [
        _TAG_OF.get(word.lower(), "NN" if word[0].isalpha() else "CD" if word[0].isdigit() else ".") for word in words
    ]
    names, chains = [], defaultdict(list)
    for match in _MARK.finditer(marked):
        start = len(plain(marked[: match.start()]))
        first, last = bisect_left(starts, start), bisect_left(starts, start + len(plain(match[0])))
        if match[2]:
            names.append((first, last, match[2]))
        if match[3]:
            chains[match[3]].append((first, last))
        if match[5]:
            tags[first] = match[5]
    return text, Analysis(starts, ends, split_sentences(text, words, starts, ends), tags, names, list(chains.values()))


def document(marked, doc_id="d", *, lexicon=None, coreference=True, **passage):
    text, analysis = analysed(marked)
    passage = Passage(doc_id=doc_id, text=text, **passage)
    return annotate(passage, FakeAnnotator(analysis), lexicon, coreference=coreference)


def by_id(*docs):
    return {doc.passage.id: doc for doc in docs}


def text_of(doc, mention):
    return doc.span(mention.first, mention.last).text


def mention(doc, text, sentence=None):
    """The first mention with this text."""
    return next(m for m in doc.mentions if text_of(doc, m) == text and sentence in (None, m.sentence))


def types(doc):
    return [(text_of(doc, m), m.type) for m in doc.mentions]


def chains(doc):
    """The texts of each chain of a person or an organisation."""
    agents = (chain for chain in doc.chains.values() if chain[0].type in ("PERSON", "ORGANIZATION"))
    return [[text_of(doc, m) for m in chain] for chain in agents]


def entity(name, *docs, slot=None, **query):
    """The chain of the first mention of this name in each document, as linking would give it."""
    return Entity(
        id=name,
        name=name,
        type=mention(docs[0], name).type,
        names=[name],
        chains=[(doc.passage.id, mention(doc, name).chain) for doc in docs],
        query=slot and Query(id="q", name=name, slot=slot, **query),
    )


def stated(doc, subject, relation, filler, confidence=0.9, sentence=None):
    """What an extractor would say of two mentions."""
    subject, filler = mention(doc, subject, sentence), mention(doc, filler, sentence)
    return RelationMention(
        doc_id=doc.passage.doc_id,
        passage_id=doc.passage.id,
        relation=relation,
        slot=next(slot.name for slot, swapped in SLOTS.stated_by(relation, subject.type, filler.type) if not swapped),
        confidence=confidence,
        subject=doc.argument(subject),
        filler=doc.argument(filler),
        sentence=doc.span(*doc.sentences[max(subject.sentence, filler.sentence)]),
    )


def inferred(entity, docs, mentions, **settings):
    return infer([entity], mentions, by_id(*docs), SLOTS, Settings(**{"min_confidence": 0.5, **settings}))


def verdicts(facts):
    """For each slot and filler, "kept", or the name of the reason that it was dropped for."""
    return {(fact.slot, fact.filler): (fact.dropped or "kept").partition(":")[0] for fact in facts}
