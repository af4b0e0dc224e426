"""The work done on one passage, here or in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kbp.knowledge import Knowledge, load_knowledge
from kbp.pipeline.annotate import annotate
from kbp.pipeline.annotate.analysis import Annotator
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.annotate.lexicon import Lexicon
from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract import extract
from kbp.pipeline.extract.coreferents import with_coreferents
from kbp.pipeline.extract.extractor import Extractor
from kbp.pipeline.extract.lstm import LstmExtractor
from kbp.pipeline.extract.patterns import PatternExtractor
from kbp.records import AnnotatedDocument, Candidate, Passage, Record, RelationMention
from kbp.settings import Settings


class Mentions(Record):
    mentions: list[RelationMention]


@dataclass
class Reader:
    settings: Settings
    knowledge: Knowledge
    annotator: Annotator
    extractors: Sequence[Extractor]

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.knowledge.words)

    @cached_property
    def annotation_version(self) -> str:
        return f"{self.annotator.version} {self.settings.coreference} {self.settings.device} {self.knowledge.words}"

    @cached_property
    def extraction_version(self) -> str:
        return " ".join([self.knowledge.version, *(extractor.version for extractor in self.extractors)])

    def annotate(self, passage: Passage) -> AnnotatedDocument:
        return annotate(passage, self.annotator, self._lexicon, coreference=self.settings.coreference)

    def extract(self, doc: AnnotatedDocument, candidates: Sequence[Candidate] | None = None) -> Mentions:
        """Judge the given candidates, or all of them."""
        slots = self.knowledge.slots
        candidates = find_candidates(doc, slots) if candidates is None else candidates
        return Mentions(mentions=extract(doc, candidates, self.extractors, slots))

    def confident(self, doc: AnnotatedDocument) -> Mentions:
        """Every mention that passes the threshold, for each coreferent pair in its sentence."""
        confident = [m for m in self.extract(doc).mentions if m.confidence >= self.settings.min_confidence]
        return Mentions(mentions=list(with_coreferents(doc, confident)))

    def rehearse(self) -> None:
        """Put every model to work."""
        self.extract(self.annotate(Passage(doc_id="rehearsal", text="John Smith lives in Paris. He is a teacher.")))


def make_reader(settings: Settings, annotator: Annotator | None, extractors: Sequence[Extractor] | None) -> Reader:
    """Unless they are given, the settings choose the annotator and the extractors."""
    knowledge = load_knowledge(settings.knowledge)
    if extractors is None:
        patterns = [PatternExtractor(knowledge.patterns)] if settings.patterns else []
        extractors = [*patterns, *([_model(settings)] if settings.lstm else [])]
    return Reader(settings, knowledge, annotator or _annotator(settings), extractors)


def _model(settings: Settings) -> Extractor:
    if settings.model:
        from kbp.pipeline.extract.trained import TrainedExtractor

        return TrainedExtractor(settings.model, settings.device)
    return LstmExtractor(settings.device)


def _annotator(settings: Settings) -> Annotator:
    if settings.annotator == "stanza":
        from kbp.pipeline.annotate.stanza_annotator import StanzaAnnotator

        return StanzaAnnotator(settings.stanza_dir, settings.device if "device" in settings.model_fields_set else None)
    if settings.annotator == "corenlp":
        from kbp.pipeline.annotate.corenlp_annotator import CoreNLPAnnotator

        return CoreNLPAnnotator()
    return CompactAnnotator(settings.device)
