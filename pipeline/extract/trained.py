"""The extractor for any model or ensemble that `kbp train` made from TAC or TACRED labels."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kbp.classifiers.examples import MAX_TOKENS, NO_RELATION, Example
from kbp.classifiers.folders import CARD, WEIGHTS, member_folders
from kbp.classifiers.settings import Arch
from kbp.errors import InputError, KbpError
from kbp.records import AnnotatedDocument, Candidate, Mention, Prediction, Type
from kbp.slots import SLOTS, Slot

if TYPE_CHECKING:
    from kbp.classifiers.ensemble import Ensemble

PLAINLY_ABSENT = 0.01
SLOT_NAMES = {name: slot for slot in SLOTS for name in (slot.name, slot.tacred) if name}
TACRED_TYPES = {type: type.value for type in Type} | {Type.STATE: "STATE_OR_PROVINCE", Type.CHARGE: "CRIMINAL_CHARGE"}


@dataclass(frozen=True)
class Meaning:
    """What a label says. kbp37's labels give a direction, and its rows put the entities in the text's order."""

    label: str
    slot: Slot
    direction: str  # "e1,e2)", "e2,e1)" or nothing.

    def fits(self, first: Mention, second: Mention, *, swapped: bool) -> bool:
        """Whether the label, given to this row, states its relation from `first` to `second`, or else the other way."""
        if self.direction and first.first > second.first:
            return False
        if self.direction == "e2,e1)":
            first, swapped = second, not swapped
        return first.type in self.slot.subject_types and self.slot.direction != ("forward" if swapped else "reverse")


def type_name(type: Type, known: Container[str]) -> str:
    """TACRED's name for a type, or a coarser one for a model that has only met that."""
    coarse = "LOCATION" if type.entity_type == "GPE" else "MISC"
    return next((name for name in (TACRED_TYPES[type], type.value, coarse) if name in known), TACRED_TYPES[type])


def to_example(doc: AnnotatedDocument, subject: Mention, filler: Mention, types: Container[str] = ()) -> Example:
    """Two mentions of one sentence, as an unlabelled row of TACRED."""
    first, last = doc.sentences[subject.sentence]
    entities = ["O"] * (last - first)
    for mention in doc.mentions:
        if mention.sentence == subject.sentence and mention.kind != "pronoun":
            for token in range(mention.first, mention.last):
                entities[token - first] = type_name(mention.type, types)
    return Example(
        id=f"{doc.passage.id}:{subject.first}:{filler.first}",
        relation=NO_RELATION,
        token=doc.words[first:last],
        subj_start=subject.first - first,
        subj_end=subject.last - first - 1,
        obj_start=filler.first - first,
        obj_end=filler.last - first - 1,
        subj_type=type_name(subject.type, types),
        obj_type=type_name(filler.type, types),
        stanford_pos=doc.tags[first:last],
        stanford_ner=entities,
        stanford_head=doc.heads and [head - first + 1 if first <= head < last else 0 for head in doc.heads[first:last]],
        stanford_deprel=doc.deprels and doc.deprels[first:last],
    )


class TrainedExtractor:
    """A relation's confidence is the summed probability of the labels that state it, averaged over an ensemble.

    A pair is also put to the model the other way round, since `per:children` and `per:parents` state the same relation.
    """

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.folder, self.device, self._members = folder, device, member_folders(folder)

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256()
        for path in (member / name for member in self._members for name in (CARD, WEIGHTS)):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"trained-1-{digest.hexdigest()[:16]}"

    @cached_property
    def _model(self) -> "Ensemble":
        from kbp.classifiers.ensemble import Ensemble

        return Ensemble.load(self._members, self.device)

    @cached_property
    def _meanings(self) -> dict[str, list[Meaning]]:
        """The model's labels, by the relation that they state."""
        meanings: dict[str, list[Meaning]] = {}
        for label in self._model.labels:
            name, _, direction = label.partition("(")
            if slot := SLOT_NAMES.get(name):
                meanings.setdefault(slot.relation, []).append(Meaning(label, slot, direction))
        if not meanings:
            some = ", ".join(self._model.labels[:5])
            raise InputError(self.folder, f"none of the model's labels ({some}) is a TAC slot or a TACRED label")
        return meanings

    def predict(self, doc: AnnotatedDocument, candidates: Sequence[Candidate]) -> list[Prediction]:
        cards = [member.card for member in self._model.members]
        if candidates and doc.heads is None and any(card.settings.arch == Arch.SDP_LSTM for card in cards):
            raise KbpError(
                f"the sdp-lstm model in {self.folder} needs a dependency parse, which this annotator does not give; "
                "choose an annotator that parses, or another architecture"
            )
        questions = self._questions(doc, candidates)
        types = {type for card in cards for type in card.types}
        rows = [to_example(doc, doc.mentions[first], doc.mentions[second], types) for first, second in questions]
        best: dict[tuple[int, str], Prediction] = {}
        for asked, verdict in zip(questions.values(), self._model.predict(rows), strict=True):
            for (i, relation), labels in asked.items():
                confidence = min(1, sum(verdict.probabilities[label] for label in labels))
                if confidence > (best[i, relation].confidence if (i, relation) in best else PLAINLY_ABSENT):
                    best[i, relation] = Prediction(
                        candidate=candidates[i], relation=relation, confidence=confidence, attention=verdict.attention
                    )
        return [best[key] for key in sorted(best)]

    def _questions(
        self, doc: AnnotatedDocument, candidates: Sequence[Candidate]
    ) -> dict[tuple[int, int], dict[tuple[int, str], list[str]]]:
        """For each ordered pair of mentions worth asking about, the labels that answer each (candidate, relation)."""
        questions: dict[tuple[int, int], dict[tuple[int, str], list[str]]] = defaultdict(lambda: defaultdict(list))
        for i, candidate in enumerate(candidates):
            sentence = doc.mentions[candidate.subject].sentence
            if sentence != doc.mentions[candidate.filler].sentence or len(range(*doc.sentences[sentence])) > MAX_TOKENS:
                continue
            pair = candidate.subject, candidate.filler
            for (first, second), swapped in (pair, False), (pair[::-1], True):
                for relation in candidate.relations:
                    for meaning in self._meanings.get(relation, ()):
                        if meaning.fits(doc.mentions[first], doc.mentions[second], swapped=swapped):
                            questions[first, second][i, relation].append(meaning.label)
        return questions
