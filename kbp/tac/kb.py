"""The Cold Start knowledge-base format of 2015 and 2016."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from kbp.errors import InputError, KbpError
from kbp.files import read_text
from kbp.slots import SLOTS, SlotTable
from kbp.tac.spans import MAX_SPANS, DocSpan, format_spans, parse_spans
from kbp.tac.submission import format_confidence
from kbp.tac.tables import at_line, data_lines, write_table, wrong_columns

NODE_TYPES = ("PER", "ORG", "GPE", "FAC", "LOC")
MENTIONS = ("mention", "nominal_mention", "canonical_mention")

_NODE = re.compile(r":[A-Za-z0-9_]+")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_BEFORE_COMMENT = re.compile(rf'(?:[^"#]|{_STRING.pattern})*+')
_CONFIDENCE = re.compile(r"[0-9]+\.[0-9]+")


@dataclass(frozen=True, slots=True)
class Assertion:
    """One line. The predicate is `type`, `link`, a kind of mention or a slot. A string object is held unquoted."""

    subject: str
    predicate: str
    object: str
    provenance: tuple[DocSpan, ...] = ()
    confidence: float = 1.0

    @property
    def is_slot(self) -> bool:
        return self.predicate not in ("type", "link", *MENTIONS)

    def has_string(self, slots: SlotTable) -> bool:
        return slots[self.predicate].string if self.is_slot else self.predicate != "type"


@dataclass(frozen=True)
class KnowledgeBase:
    run_id: str
    assertions: list[Assertion]
    slots: SlotTable = SLOTS


def read_kb(path: Path, slots: SlotTable = SLOTS) -> KnowledgeBase:
    """The assertions as written, once they are known to be well formed and consistent."""
    run_id, numbered = "", {}
    for number, line in data_lines(read_text(path)):
        with at_line(path, number):
            content = _without_comment(line).strip()
            if run_id:
                numbered[number] = _parse([column.strip() for column in content.split("\t")], slots)
            elif len(content.split()) == 1:
                run_id = content
            else:
                raise ValueError("the first line must be the run id, without spaces")
    if not run_id:
        raise InputError(path, "the file is empty")
    nodes = _Nodes(numbered.values())
    for number, assertion in numbered.items():
        with at_line(path, number):
            nodes.check(assertion, slots)
    return KnowledgeBase(run_id, list(numbered.values()), slots)


def write_kb(path: Path, kb: KnowledgeBase, *, comment: str = "") -> None:
    if not re.fullmatch(r'[^\s#"]+', kb.run_id):
        raise KbpError(f"the run id of a knowledge base is one word, not {kb.run_id!r}")
    head = [[kb.run_id], [f"# {comment}"]] if comment else [[kb.run_id]]
    write_table(path, chain(head, (_columns(assertion, kb.slots) for assertion in kb.assertions)))


def _columns(assertion: Assertion, slots: SlotTable) -> list[str]:
    for doc_id, _, _ in assertion.provenance:
        if re.search(r'[:,#"]', doc_id):
            raise KbpError(f'a knowledge base cannot cite the document {doc_id!r}, whose id holds one of : , # "')
    escaped = re.sub(r'["\\]', r"\\\g<0>", assertion.object)
    object = f'"{escaped}"' if assertion.has_string(slots) else assertion.object
    columns = [assertion.subject, assertion.predicate, object]
    if assertion.provenance:
        columns.append(format_spans(assertion.provenance[:MAX_SPANS]))
    if assertion.is_slot or assertion.confidence != 1:
        columns.append(format_confidence(assertion.confidence))
    return columns


def _without_comment(line: str) -> str:
    match = _BEFORE_COMMENT.match(line)
    if not match or line.startswith('"', match.end()):
        raise ValueError("a double quote is not closed")
    return match[0]


def _parse(columns: list[str], slots: SlotTable) -> Assertion:
    if not 3 <= len(columns) <= 5:
        raise wrong_columns(columns, "3 to 5")
    subject, predicate, object, *rest = columns
    rest = list(filter(None, rest))
    bare = Assertion(_node(subject), predicate, object)
    if bare.has_string(slots):
        if not _STRING.fullmatch(object):
            raise ValueError(f'{predicate} takes a string in double quotes, with " and \\ escaped, not {object}')
        object = re.sub(r"\\(.)", r"\1", object[1:-1])
    elif bare.is_slot:
        _node(object)
    elif (object := object.upper()) not in NODE_TYPES:
        raise ValueError(f"the type {object!r} is not one of {', '.join(NODE_TYPES)}")
    confidence = _confidence(rest.pop()) if rest and ":" not in rest[-1] else 1.0
    spans = parse_spans(",".join(rest)) if rest else []
    most = MAX_SPANS if bare.is_slot else int(predicate in MENTIONS)
    if not min(most, 1) <= len(spans) <= most:
        wanted = {0: "no provenance", 1: "one span"}.get(most, f"1 to {most} spans")
        raise ValueError(f"{predicate} takes {wanted}, but there are {len(spans)} spans")
    return Assertion(subject, predicate, object, tuple(spans), confidence)


def _node(text: str) -> str:
    if not _NODE.fullmatch(text):
        raise ValueError(f"{text!r} is not a node: a colon, then letters, digits and underscores")
    return text


def _confidence(text: str) -> float:
    if not _CONFIDENCE.fullmatch(text) or not 0 < float(text) <= 1:
        raise ValueError(f"the confidence {text!r} is not a decimal such as 0.5, above 0 and at most 1")
    return float(text)


class _Nodes:
    """What the whole file says of each node, against which each line is checked."""

    def __init__(self, assertions: Iterable[Assertion]) -> None:
        self.types: dict[str, str] = {}
        self.documents: dict[str, set[str]] = defaultdict(set)
        self.canonical: dict[tuple[str, str], tuple[DocSpan, ...]] = {}
        for line in assertions:
            if line.predicate == "type":
                self.types.setdefault(line.subject, line.object)
            elif line.predicate in MENTIONS:
                self.documents[line.subject].add(line.provenance[0][0])
                if line.predicate == "canonical_mention":
                    self.canonical.setdefault((line.subject, line.provenance[0][0]), line.provenance)

    def check(self, line: Assertion, slots: SlotTable) -> None:
        doc_ids = [doc_id for doc_id, _, _ in line.provenance]
        for node in [line.subject, line.object] if line.is_slot and not line.has_string(slots) else [line.subject]:
            if node not in self.types:
                raise ValueError(f"the node {node} has no type")
            if line.is_slot and self.documents[node].isdisjoint(doc_ids):
                raise ValueError(f"the node {node} has no mention in the documents that this line cites")
        type = self.types[line.subject]
        if line.predicate == "type" and line.object != type:
            raise ValueError(f"the node {line.subject} already has the type {type}")
        if line.predicate == "canonical_mention" and self.canonical[line.subject, doc_ids[0]] != line.provenance:
            raise ValueError(f"the node {line.subject} already has a canonical mention in {doc_ids[0]}")
        if line.is_slot:
            slot = slots[line.predicate]
            if slot.subject_type != type:
                raise ValueError(f"{slot.name} is not a slot of {line.subject}, whose type is {type}")
            if not slot.string and self.types[line.object] not in {type.entity_type for type in slot.filler_types}:
                raise ValueError(f"{slot.name} cannot be filled by {line.object}, a {self.types[line.object]}")
