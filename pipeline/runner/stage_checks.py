"""Whether a well-formed record from a stage file fits the slot table, the corpus and the annotated passages."""

from collections.abc import Iterable, Mapping, Sized

from kbp.errors import KbpError
from kbp.records import AnnotatedDocument, Candidate, Entity, Fact, Hit, Query, Record, RelationMention
from kbp.slots import SlotTable


class Checker:
    """`docs` is None until the annotate stage has run, and then passages are only checked against `corpus`."""

    def __init__(self, slots: SlotTable, corpus: Iterable[str], docs: Mapping[str, AnnotatedDocument] | None) -> None:
        self._slots, self._corpus, self._docs = slots, set(corpus), docs

    def __call__(self, record: Record | None) -> None:
        """Raises KbpError."""
        match record:
            case Query():
                for slot in filter(None, (record.slot, record.next_slot)):
                    self._slots[slot]
            case Hit():
                self(record.query)
                for id in [id for id, _ in [*record.passages, *filter(None, [record.anchor])]]:
                    _require(":".join(id.split(":")[:2]) in self._corpus, f"the corpus has no passage {id!r}")
                if record.anchor and self._docs is not None:
                    self._chain(*record.anchor)
            case AnnotatedDocument():
                _check_document(record)
            case Entity():
                self(record.query)
                for passage_id, chain in record.chains:
                    self._chain(passage_id, chain)
            case Candidate():
                mentions = range(len(self._doc(record.passage_id).mentions))
                for index in (record.subject, record.filler):
                    _require(index in mentions, f"the passage {record.passage_id!r} has no mention {index}")
                for relation in record.relations:
                    _require(relation in self._slots.relations, f"there is no relation {relation!r}")
            case RelationMention():
                subject, filler = record.subject, record.filler
                self._chain(record.passage_id, subject.chain)
                self._chain(record.passage_id, filler.chain)
                stated = self._slots.stated_by(record.relation, subject.type, filler.type)
                _require(
                    bool(stated), f"no slot has the relation {record.relation!r} from {subject.type} to {filler.type}"
                )
                _require(0 <= record.confidence <= 1, "the confidence is not between 0 and 1")
            case Fact():
                self._slots[record.slot]
                _require(bool(record.evidence), "the fact has no evidence")

    def _doc(self, passage_id: str) -> AnnotatedDocument:
        if not self._docs or passage_id not in self._docs:
            raise KbpError(f"the annotate stage's file has no passage {passage_id!r}")
        return self._docs[passage_id]

    def _chain(self, passage_id: str, chain: int) -> None:
        _require(chain in self._doc(passage_id).chains, f"the passage {passage_id!r} has no chain {chain}")


def _check_document(doc: AnnotatedDocument) -> None:
    columns: list[Sized] = [doc.words, doc.starts, doc.ends, doc.tags, doc.heads or doc.words, doc.deprels or doc.words]
    _require(len(set(map(len, columns))) == 1, "the lists of words, starts, ends and tags differ in length")
    low, high = doc.passage.start, doc.passage.start + len(doc.passage.text)
    offsets = zip(doc.starts, doc.ends, strict=True)
    _require(all(low <= start <= end <= high for start, end in offsets), "a token lies outside the passage's text")
    _require(all(0 <= first < last <= len(doc.words) for first, last in doc.sentences), "a sentence has no such tokens")
    for mention in doc.mentions:
        _require(0 <= mention.first < mention.last <= len(doc.words), "a mention has no such tokens")
        _require(0 <= mention.sentence < len(doc.sentences), f"there is no sentence {mention.sentence}")


def _require(condition: bool, cause: str) -> None:
    if not condition:
        raise KbpError(cause)
