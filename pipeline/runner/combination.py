"""What the settings of Surdeanu et al. (2011) add to extraction and inference: voters, and supporting documents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kbp.classifiers.folders import member_folders
from kbp.errors import KbpError
from kbp.pipeline.infer import infer
from kbp.pipeline.infer.support import closest, main_evidence
from kbp.pipeline.runner.library import Annotations, Library
from kbp.records import Candidate, Entity, Fact, Hit, RelationMention
from kbp.settings import Settings
from kbp.slots import SlotTable


def voters_mentions(
    library: Library, docs: Annotations, candidates: Mapping[str, Sequence[Candidate]]
) -> Iterator[RelationMention]:
    """The mentions that each member of the model finds, along with any other extractors."""
    from kbp.pipeline.extract.trained import TrainedExtractor

    reader, settings = library.reader, library.reader.settings
    members = member_folders(settings.model) if settings.model and settings.lstm else []
    if len(members) < (settings.min_votes or 1):
        raise KbpError(
            f"--min-votes {settings.min_votes} needs a --model with at least that many members, not {len(members)}; "
            "`kbp train --folds` makes one"
        )
    others = [extractor for extractor in reader.extractors if not isinstance(extractor, TrainedExtractor)]
    for voter, folder in enumerate(members):
        extractors = [*others, TrainedExtractor(folder, settings.device)]
        own = Library(library.index, replace(reader, extractors=extractors), library.progress)
        yield from (mention.model_copy(update={"voter": voter}) for mention in own.mentions(docs, candidates))
        library.workers.failures |= own.workers.failures


def ballots(
    entities: Sequence[Entity],
    mentions: Sequence[RelationMention],
    docs: Annotations,
    slots: SlotTable,
    settings: Settings,
) -> list[list[Fact]]:
    """The facts that each voter infers from its own mentions."""
    by_voter = defaultdict(list)
    for mention in mentions:
        by_voter[mention.voter].append(mention)
    return [infer(entities, own, docs, slots, settings) for _, own in sorted(by_voter.items())]


def supported(
    facts: Sequence[Fact], hits: Sequence[Hit], entities: Sequence[Entity], docs: Annotations, library: Library
) -> list[Fact]:
    """The same facts, of which those that are kept cite only the main corpus."""
    settings, slots = library.reader.settings, library.reader.knowledge.slots
    if settings.support == "evidence" and not library.extra:
        return list(facts)
    phrases = {(hit.query.id, hit.query.slot): hit.phrases for hit in hits}
    asked = {(entity.query.id, entity.query.slot): entity for entity in entities if entity.query}

    def cited(fact: Fact) -> Fact:
        if fact.dropped or fact.query_id is None:
            return fact
        if settings.support == "evidence" and (own := main_evidence(fact)):
            return own
        query = fact.query_id, fact.slot
        scores = library.index.search(phrases[query], limit=settings.max_passages, boost=[fact.filler]).hits
        return closest(fact, slots[fact.slot], asked[query], docs, dict(scores))

    return list(map(cited, facts))
