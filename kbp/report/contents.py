"""What the report shows. Each tuple becomes a JSON array, which `resources/report/page.js` unpacks by position."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kbp.pipeline.runner.run import Run
from kbp.records import Fact, Query, RelationMention
from kbp.report.grades import Grades, Point, curve
from kbp.statements import Evidence as Cited
from kbp.statements import readable, readable_offset, sides
from kbp.tac.ids import hop1_id
from kbp.tac.measures import Measures, by_hop, micro

Missed = tuple[str | None, str]  # The name of the parent at hop 1, and of the answer.
MOST_FAINT = 5  # Of one query's fillers that were dropped for their low confidence. The stage files have them all.


class Sentence(NamedTuple):
    doc_id: str
    start: int
    text: str


class Evidence(NamedTuple):
    """Offsets count code points from the start of the sentence, as it is shown."""

    sentence: int  # An index into the sentences.
    subject: tuple[int, int]
    filler: tuple[int, int]
    confidence: float
    pattern: str | None
    rule: str | None
    attention: list[tuple[int, int, float]]


def shown(
    cited: Cited, confidence: float, attention: Sequence[tuple[int, int, float]], sentences: dict[Sentence, int]
) -> Evidence:
    """The evidence in readable text. Its sentence is added to `sentences`, if it is new."""

    def at(start: int, end: int) -> tuple[int, int]:
        if text == cited.sentence:
            return start - cited.start, end - cited.start
        return readable_offset(cited.sentence, start - cited.start), readable_offset(cited.sentence, end - cited.start)

    text = readable(cited.sentence)
    return Evidence(
        sentence=sentences.setdefault(Sentence(cited.doc_id, cited.start, text), len(sentences)),
        subject=at(*cited.subject),
        filler=at(*cited.filler),
        confidence=confidence,
        pattern=cited.pattern,
        rule=cited.rule,
        attention=[(*at(start, end), weight) for start, end, weight in attention],
    )


class Filler(NamedTuple):
    name: str
    confidence: float
    evidence: list[int]  # Indices into the evidence.
    dropped: str | None
    verdict: str | None
    next: "Question | None"


class Question(NamedTuple):
    id: str
    name: str
    slot: str
    next_slot: str | None
    passages: int | None  # How many were read, unless the answers came from a knowledge base.
    linked: int  # How many of those speak of the entity; or 1 if the knowledge base has it.
    note: str | None
    fillers: list[Filler]
    more_dropped: int
    missed: list[Missed]


class Score(NamedTuple):
    hop: str
    measures: Measures
    truth: int
    right: int
    wrong: int
    curve: list[Point]


class Contents(NamedTuple):
    documents: int
    answers: list[int]  # By hop.
    drops: list[tuple[str, int]]  # By kind of reason.
    scores: list[Score]
    notes: list[str]
    questions: list[Question]
    evidence: list[Evidence]
    sentences: list[Sentence]


def gather(run: Run, grades: Grades, *, documents: int, failures: Iterable[Exception]) -> Contents:
    questions = _Questions(run, grades)
    drops = Counter(fact.dropped.partition(":")[0] for hop in run.hops for fact in hop.facts if fact.dropped)
    return Contents(
        documents=documents,
        answers=[sum(not fact.dropped for fact in hop.facts) for hop in run.hops],
        drops=drops.most_common(),
        scores=scores(grades),
        notes=[*map(str, failures), *grades.notes, *run.notes],
        questions=list(map(questions.of, run.hops[0].queries)),
        evidence=questions.evidence,
        sentences=list(questions.sentences),
    )


def scores(grades: Grades) -> list[Score]:
    totals = {hop: micro(rows) for hop, rows in by_hop(grades.rows).items() if rows}
    return [
        Score(hop, total.measures, total.gt, total.right, total.wrong, curve(grades.judgements, hop, total.gt))
        for hop, total in totals.items()
    ]


def misses(grades: Grades) -> dict[tuple[str, str | None], list[Missed]]:
    """By query id and slot, or at hop 1 by query id and None."""
    found: dict[tuple[str, str | None], list[Missed]] = defaultdict(list)
    for miss in grades.missed:
        parent = "".join(miss.parent.names[:1]) if miss.parent else None
        found[miss.query_id, None if miss.parent else miss.slot].append((parent, "".join(miss.names[:1])))
    return found


class _Questions:
    """Joins a run's records by query, and lists each sentence and each piece of evidence once."""

    def __init__(self, run: Run, grades: Grades) -> None:
        self.sentences: dict[Sentence, int] = {}
        self.evidence: list[Evidence] = []
        self._cited: dict[tuple[object, ...], int] = {}
        self._hits = {(hit.query.id, hit.query.slot): hit for hop in run.hops for hit in hop.hits}
        self._entities = {(e.query.id, e.query.slot): e for hop in run.hops for e in hop.entities if e.query}
        self._next = {query.id: query for query in run.hops[1].queries}
        self._missed = misses(grades)
        self._facts: dict[tuple[str | None, str], list[tuple[Fact, str | None, str]]] = defaultdict(list)
        answers, verdicts = iter(run.answers), iter(grades.verdicts)  # Both follow the facts that were kept.
        for fact in (fact for hop in run.hops for fact in hop.facts):
            verdict, child = None, ""
            if not fact.dropped:
                verdict, line = next(verdicts, None), next(answers)
                child = hop1_id(line.query_id, line.filler, line.filler_provenance)
            self._facts[fact.query_id, fact.slot].append((fact, verdict, child))

    def of(self, query: Query) -> Question:
        key = query.id, query.slot
        hit, entity = self._hits.get(key), self._entities.get(key)
        chains = set(entity.chains if entity else ())
        fillers, faint = [], 0
        for fact, verdict, child in self._facts[key]:
            is_faint = (fact.dropped or "").startswith("low confidence")
            faint += is_faint
            if not is_faint or faint <= MOST_FAINT:
                evidence = [self._cite(m, fact, chains) for m in fact.evidence[: 1 if fact.dropped else None]]
                dropped = fact.dropped and readable(fact.dropped)
                next = self.of(self._next[child]) if child in self._next else None
                fillers.append(Filler(readable(fact.filler), fact.confidence, evidence, dropped, verdict, next))
        read = {id for id, _ in [*hit.passages, *filter(None, [hit.anchor])]} if hit else None
        return Question(
            id=query.id,
            name=readable(query.name),
            slot=query.slot,
            next_slot=query.next_slot,
            passages=None if read is None else len(read),
            linked=len({id for id, _ in chains}),
            note=hit.note if hit else None,
            fillers=fillers,
            more_dropped=max(0, faint - MOST_FAINT),
            missed=self._missed[key] + self._missed[query.id, None],
        )

    def _cite(self, mention: RelationMention, fact: Fact, chains: set[tuple[str, int]]) -> int:
        subject, filler = sides(mention, fact, chains)
        key = mention.passage_id, subject.start, filler.start, mention.relation, mention.rule, mention.confidence
        if key not in self._cited:
            self._cited[key] = len(self.evidence)
            cited = Cited.of(mention.doc_id, mention.sentence, subject, filler, mention)
            self.evidence.append(shown(cited, mention.confidence, mention.attention, self.sentences))
        return self._cited[key]
