"""Labels for the candidates that our own annotator finds in labelled texts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kbp.models.words import Floats
from kbp.pipeline.annotate import annotate
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract.lstm import RELATIONS, Sentence, encode
from kbp.pipeline.extract.units import Units
from kbp.records import AnnotatedDocument, Passage
from kbp.slots import SLOTS
from training.data.labelled import Labelled, Stated
from training.data.verdicts import Verdict

_SYMMETRIC = {slot.relation for slot in SLOTS if slot.direction == "both"}
_AFTER = 1000  # Characters to read after a text's last verdict.


@dataclass
class Example:
    """A sentence, and for each pair and relation: how true it is, how false, and the model's latest logit."""

    source: str
    weight: float
    sentence: Sentence
    true: Floats
    false: Floats
    logits: Floats


# The places, each an example, a pair and a relation, of which at least one states a fact.
Bag = list[tuple[Example, int, int]]


def supervise(labelled: Labelled) -> tuple[list[Example], list[Bag]]:
    doc = annotate(Passage(doc_id="", text=labelled.text), CompactAnnotator())
    entities = _entities(labelled, doc)
    facts = defaultdict(list)
    for fact in _closure(labelled.facts):
        facts[fact.subject, fact.relation, fact.filler].append(fact)
    candidates = [
        c for c in find_candidates(doc, SLOTS) if labelled.exhaustive or (entities[c.subject] and entities[c.filler])
    ]
    examples = []
    bags: dict[Stated, Bag] = defaultdict(list)
    for sentence in encode(doc, Units(doc), candidates) if candidates else []:
        shape = (len(sentence.pairs), len(RELATIONS))
        # Until the model has an opinion, a bag's nearest pair is taken to state its fact, and the topic comes last.
        nearness = np.array([-abs(a - b) - 100 * (0 in (a, b)) for a, b in sentence.pairs], np.float32)
        logits = np.full(shape, nearness[:, None] / 100, np.float32)
        example = Example(
            labelled.source, labelled.weight, sentence, np.zeros_like(logits), np.zeros_like(logits), logits
        )
        for row, candidate in enumerate(sentence.candidates):
            offset = doc.starts[doc.mentions[max(candidate.subject, candidate.filler)].first]
            same = bool(entities[candidate.subject] & entities[candidate.filler])
            for relation in candidate.relations:
                held = [
                    f
                    for s in entities[candidate.subject]
                    for o in entities[candidate.filler]
                    for f in facts[s, relation, o]
                ]
                here = [f for f in held if not f.within or any(start <= offset < end for start, end in f.within)]
                for fact in here:
                    bags[fact].append((example, row, RELATIONS[relation]))
                stated_elsewhere = held and (not labelled.exhaustive or 0 in sentence.pairs[row])
                judged = relation in labelled.relations or (relation == "alias" and not same and bool(labelled.types))
                example.false[row, RELATIONS[relation]] = judged and not here and not stated_elsewhere
        sentence.candidates = []  # They are large, and training has no more use for them.
        examples.append(example)
    return examples, list(bags.values())


def judged(text: str, verdicts: Sequence[Verdict]) -> tuple[list[Example], list[Bag]]:
    """The sentences with a verdict. Their other claims were too unlikely to be worth judging, and count half."""
    last = max(max(place) for verdict in verdicts for place in verdict.places)
    doc = annotate(Passage(doc_id="", text=text[: last + _AFTER]), CompactAnnotator())
    claims = {(verdict.relation, *place): verdict for verdict in verdicts for place in verdict.places}
    claims |= {(relation, b, a): verdict for (relation, a, b), verdict in claims.items() if relation in _SYMMETRIC}
    starts = [doc.starts[mention.first] for mention in doc.mentions]
    candidates = [
        c for c in find_candidates(doc, SLOTS) if doc.mentions[c.subject].sentence == doc.mentions[c.filler].sentence
    ]
    examples = []
    bags: dict[tuple[Verdict, bool], Bag] = defaultdict(list)
    for sentence in encode(doc, Units(doc), candidates) if candidates else []:
        true, false, logits = np.zeros((3, len(sentence.pairs), len(RELATIONS)), np.float32)
        example, heard = Example("judged", 1.0, sentence, true, false, logits), False
        for row, candidate in enumerate(sentence.candidates):
            for relation in candidate.relations:
                verdict = claims.get((relation, starts[candidate.subject], starts[candidate.filler]))
                false[row, RELATIONS[relation]] = 0.5 if verdict is None else verdict.answer == "no"
                heard = heard or verdict is not None
                if verdict and verdict.answer == "yes":
                    bags[verdict, candidate.subject < candidate.filler].append((example, row, RELATIONS[relation]))
        sentence.candidates = []
        if heard:
            examples.append(example)
    return examples, list(bags.values())


def _entities(labelled: Labelled, doc: AnnotatedDocument) -> list[set[str]]:
    """The labelled entities of each mention. Where a set marks no anaphors, our coreference speaks for them."""
    entities = [labelled.entities_at(doc.starts[m.first], doc.ends[m.last - 1]) for m in doc.mentions]
    if labelled.exhaustive:
        return entities
    of_chain: dict[int, set[str]] = {}
    for mention, marked in zip(doc.mentions, entities, strict=True):
        if marked:
            of_chain.setdefault(mention.chain, marked)
    return [marked or of_chain.get(m.chain, set()) for m, marked in zip(doc.mentions, entities, strict=True)]


def _closure(facts: list[Stated]) -> Iterator[Stated]:
    for fact in facts:
        yield fact
        if fact.relation in _SYMMETRIC:
            yield Stated(fact.filler, fact.relation, fact.subject, fact.within)
        if fact.relation == "top_member":
            yield Stated(fact.subject, "employee", fact.filler, fact.within)
