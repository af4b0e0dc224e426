"""The knowledge base's files. docs/knowledge-base.md describes them."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

import networkx as nx

from kbp.files import write_whole
from kbp.graph import Edge, KnowledgeGraph, Node
from kbp.statements import readable
from kbp.tac.kb import Assertion, KnowledgeBase, write_kb

FORMAT = 1
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TURTLE_HEAD = f"""\
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix kbp: <urn:kbp:> .
@prefix : <urn:kbp:entity:> .

kbp:kb kbp:format {FORMAT} .
"""


def export(kb: KnowledgeGraph, out: Path) -> None:
    _write_jsonl(kb, out / "kb.jsonl")
    _write_csv(kb, out / "kb.csv")
    _write_graphml(kb, out / "kb.graphml")
    with write_whole(out / "kb.ttl") as file:
        file.writelines(_turtle(kb))
    # Last, since it alone can refuse a document's id.
    write_kb(out / "kb.tsv", KnowledgeBase("kbp1", list(_assertions(kb)), kb.slots), comment=f"kbp format {FORMAT}")


def _entity_id(node: Node) -> str | None:
    return node.id if node.mentions else None


def _source(edge: Edge) -> dict[str, str | float]:
    """What the flat formats keep of a fact's support."""
    best = edge.statement.evidence[0]
    sentence = " ".join(readable(best.sentence).split())
    return {"confidence": edge.statement.confidence, "doc_id": best.doc_id, "sentence": sentence}


def _write_jsonl(kb: KnowledgeGraph, path: Path) -> None:
    with write_whole(path) as file:
        file.write(json.dumps({"kind": "header", "format": FORMAT}) + "\n")
        for node in kb.entities():
            file.write(json.dumps({"kind": "entity", **asdict(node)}) + "\n")
        for edge in kb.edges():
            fact = {"kind": "fact", "subject_id": edge.subject.id, "filler_id": _entity_id(edge.filler)}
            fact |= asdict(edge.statement)
            del fact["next"]
            file.write(json.dumps(fact) + "\n")


def _write_csv(kb: KnowledgeGraph, path: Path) -> None:
    def inert(cell: object) -> object:
        """A spreadsheet would run text that starts like a formula."""
        return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[-+=@＝＋－＠]", cell) else cell

    with write_whole(path) as file:
        file.write("\ufeff")  # Without it, Excel does not read UTF-8.
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        ids = ["subject_id", "filler_id", "subject_link", "filler_link"]
        table.writerow(["subject", "slot", "filler", "confidence", "doc_id", "sentence", *ids])
        for edge in kb.edges():
            subject, filler = edge.subject, edge.filler
            fact = [subject.name, edge.statement.slot, edge.statement.filler, *_source(edge).values()]
            table.writerow(map(inert, [*fact, subject.id, _entity_id(filler), subject.link, filler.link]))


def _write_graphml(kb: KnowledgeGraph, path: Path) -> None:
    def legal(**values: object) -> dict[str, object]:
        given = {name: value for name, value in values.items() if value is not None}
        return {name: _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value for name, value in given.items()}

    flat = nx.MultiDiGraph(format=FORMAT)
    flat.add_nodes_from((node.id, legal(label=node.name, type=node.type.value, link=node.link)) for node in kb.nodes())
    for number, edge in enumerate(kb.edges(), 1):  # The key becomes the edge's id, which must be unique in the file.
        flat.add_edge(
            edge.subject.id, edge.filler.id, f"F{number}", **legal(label=edge.statement.slot, **_source(edge))
        )
    with write_whole(path) as file:
        nx.write_graphml(flat, file.buffer, named_key_ids=True)


def _turtle(kb: KnowledgeGraph) -> Iterator[str]:
    def literal(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)  # JSON's strings and numbers are Turtle's too.

    yield _TURTLE_HEAD
    for node in kb.entities():
        link = f" ; kbp:link {literal(node.link)}" if node.link else ""
        yield f":{node.id} a kbp:{node.type} ; rdfs:label {literal(node.name)}{link} .\n"
    for edge in kb.edges():
        subject, slot = f":{edge.subject.id}", f"<urn:kbp:{quote(edge.statement.slot, safe=':')}>"
        filler = f":{edge.filler.id}" if edge.filler.mentions else literal(edge.filler.name)
        source = " ; ".join(f"kbp:{name} {literal(value)}" for name, value in _source(edge).items())
        yield f"{subject} {slot} {filler} .\n"
        yield f"[] a rdf:Statement ; rdf:subject {subject} ; rdf:predicate {slot} ; rdf:object {filler} ; {source} .\n"


def _assertions(kb: KnowledgeGraph) -> Iterator[Assertion]:
    for node in kb.entities():
        id = f":{node.id}"
        yield Assertion(id, "type", str(node.type.entity_type))
        if node.link:
            yield Assertion(id, "link", node.link if ":" in node.link else f"user:{node.link}")
        yield from (Assertion(id, "mention", name, (span,)) for name, span in node.mentions)
        canonical: dict[str, Assertion] = {}
        for name, span in sorted(node.mentions, key=lambda mention: " " not in mention[0]):
            canonical.setdefault(span[0], Assertion(id, "canonical_mention", name, (span,)))
        yield from canonical.values()
    for edge in kb.edges():
        filler = f":{edge.filler.id}" if edge.filler.mentions else edge.filler.name
        yield Assertion(f":{edge.subject.id}", edge.statement.slot, filler, edge.provenance, edge.statement.confidence)
