"""The report on answers from a knowledge base, which cites documents but does not hold their text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from kbp.records import Answer, Query
from kbp.report.contents import Contents, Evidence, Filler, Question, Sentence, misses, scores
from kbp.report.grades import Grades
from kbp.tac.ids import hop1_id


def gather_from_kb(queries: Sequence[Query], answers: Sequence[Answer], grades: Grades) -> Contents:
    lines = defaultdict(list)
    for index, (line, verdict) in enumerate(zip_longest(answers, grades.verdicts)):
        lines[line.query_id, line.slot].append((index, line, verdict))
    missed = misses(grades)

    def question(id: str, name: str, slot: str, next_slot: str | None) -> Question:
        fillers = []
        for index, line, verdict in lines[id, slot]:
            child = hop1_id(id, line.filler, line.filler_provenance)
            next = question(child, line.filler, next_slot, None) if next_slot else None
            fillers.append(Filler(line.filler, line.confidence, [index], None, verdict, next))
        return Question(id, name, slot, next_slot, None, 0, None, fillers, 0, missed[id, slot] + missed[id, None])

    asked = {query.id for query in queries}
    hop0 = sum(line.query_id in asked for line in answers)
    return Contents(
        documents=len({doc_id for line in answers for doc_id, _, _ in line.provenance}),
        answers=[hop0, len(answers) - hop0],
        drops=[],
        scores=scores(grades),
        notes=["These answers come from a knowledge base, which holds no sentences.", *grades.notes],
        questions=[question(query.id, query.name, query.slot, query.next_slot) for query in queries],
        evidence=[Evidence(i, (0, 0), (0, 0), line.confidence, None, None, []) for i, line in enumerate(answers)],
        sentences=[Sentence(*line.provenance[0][:2], "") for line in answers],
    )
