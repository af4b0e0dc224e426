"""From known facts and a corpus to training rows."""

import random
from collections.abc import Iterator, Sequence

from kbp.classifiers.examples import NO_RELATION, Example
from kbp.names import core
from kbp.pipeline.distant.known import Known, KnownFacts
from kbp.pipeline.distant.labels import capped, labelled_sentences
from kbp.pipeline.infer.support import EXTRA
from kbp.pipeline.runner.library import Library
from kbp.records import AnnotatedDocument


def known_passages(
    known: KnownFacts, library: Library
) -> Iterator[tuple[Sequence[Known], Iterator[AnnotatedDocument]]]:
    """Each entity's facts, and the passages that name it. Those that also hold its values come first."""
    limit = library.reader.settings.max_passages
    found = {}
    for entity, facts in known.by_entity.items():
        phrases = [" ".join(core(entity, min(facts[0].slot.subject_types)))]
        hits = library.index.search(phrases, limit=limit, boost=[fact.value for fact in facts]).hits
        if library.extra:
            hits += library.extra.search(phrases, {fact.slot.relation for fact in facts}, limit=limit)
        found[entity] = [id for id, _ in hits]
    docs = library.annotations(map(library.passage, dict.fromkeys(id for ids in found.values() for id in ids)))
    for done, (entity, ids) in enumerate(found.items(), 1):
        yield known.by_entity[entity], (docs[id] for id in ids if id in docs)
        library.progress("Labelling", done, len(found))


def distant_rows(
    known: KnownFacts,
    library: Library,
    *,
    max_sentences: int = 200,
    max_extra_sentences: int = 500,
    negatives: float = 0.1,
    seed: int = 0,
) -> Iterator[Example]:
    """The caps are for each entity, and `negatives` is the chance that a negative row is kept."""
    rng = random.Random(seed)
    for facts, docs in known_passages(known, library):
        main: list[list[Example]] = []
        extra: list[list[Example]] = []
        for doc in docs:
            (extra if doc.passage.id.startswith(EXTRA) else main).extend(labelled_sentences(doc, facts))
        for row in capped(main, max_sentences) + capped(extra, max_extra_sentences):
            if row.relation != NO_RELATION or rng.random() < negatives:
                yield row
