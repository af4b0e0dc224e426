"""The report on answers from a knowledge base. TAC's format only cites documents, but `kb.jsonl` has the sentences."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel, ValidationError

from kbp.errors import InputError
from kbp.files import read_text
from kbp.pipeline.runner.stage_files import describe
from kbp.records import Answer, Query
from kbp.report.contents import Contents, Evidence, Filler, Question, Sentence, misses, scores, shown
from kbp.report.grades import Grades
from kbp.statements import Evidence as Cited
from kbp.statements import readable
from kbp.tac.ids import hop1_id
from kbp.tac.kb import KnowledgeBase
from kbp.tac.kb_answers import NodeIndex
from kbp.tac.tables import data_lines

Quotations = dict[tuple[str | None, str, str], list[Cited]]  # By subject, slot and object, as `kb.tsv` has them.


class _Line(BaseModel):
    subject_id: str = ""
    slot: str = ""
    filler_id: str | None = None
    filler: str = ""
    evidence: list[Cited] = []


def read_quotations(path: Path) -> Quotations:
    quotations: Quotations = {}
    for number, text in data_lines(read_text(path)):
        try:
            line = _Line.model_validate_json(text)
        except ValidationError as error:
            raise InputError(path, describe(error), number) from error
        object = f":{line.filler_id}" if line.filler_id else line.filler
        quotations[f":{line.subject_id}", line.slot, object] = line.evidence
    return quotations


def gather_from_kb(
    kb: KnowledgeBase, quotations: Quotations, queries: Sequence[Query], answers: Sequence[Answer], grades: Grades
) -> Contents:
    index, missed = NodeIndex(kb), misses(grades)
    verdicts = defaultdict(list)
    for line, verdict in zip_longest(answers, grades.verdicts):
        verdicts[line.query_id, line.slot].append(verdict)
    evidence: list[Evidence] = []
    sentences: dict[Sentence, int] = {}

    def cite(line: Answer, quoted: list[Cited]) -> list[int]:
        doc_id, start, _ = line.provenance[0]
        if not quoted or quoted[0].doc_id != doc_id:
            quoted = [Cited(doc_id, "", start, (start, start), (start, start))]
        evidence.extend(shown(cited, line.confidence, (), sentences) for cited in quoted)
        return list(range(len(evidence) - len(quoted), len(evidence)))

    def question(id: str, name: str, node: str | None, slot: str, next_slot: str | None) -> Question:
        fillers = []
        for (line, object), verdict in zip(index.follow(id, node, slot), verdicts[id, slot], strict=False):
            child, filler = hop1_id(id, line.filler, line.filler_provenance), readable(line.filler)
            fits = next_slot and kb.slots[next_slot].subject_type == line.filler_type
            next = question(child, filler, object, next_slot, None) if next_slot and fits else None
            cited = cite(line, quotations.get((node, slot, object), []))
            fillers.append(Filler(filler, line.confidence, cited, None, verdict, next))
        absent = missed[id, slot] + missed[id, None]
        return Question(id, name, slot, next_slot, None, int(node is not None), None, fillers, 0, absent)

    asked = {query.id for query in queries}
    hop0 = sum(line.query_id in asked for line in answers)
    questions = [question(q.id, q.name, index.resolve(q), q.slot, q.next_slot) for q in queries]
    unquoted = ["The knowledge base cites documents, but holds none of their sentences."] * (not quotations)
    return Contents(
        documents=len({doc_id for line in kb.assertions for doc_id, _, _ in line.provenance}),
        answers=[hop0, len(answers) - hop0],
        drops=[],
        scores=scores(grades),
        notes=[*unquoted, *grades.notes],
        questions=questions,
        evidence=evidence,
        sentences=list(sentences),
    )
