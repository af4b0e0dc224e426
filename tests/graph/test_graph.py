import csv
import json

import networkx as nx
import pytest
import rdflib

from kbp import Evidence, InputError, Statement
from kbp.graph import Edge, KnowledgeGraph, Node
from kbp.graph.entity_table import link_entities, read_entity_table
from kbp.graph.exports import export
from kbp.records import Type
from kbp.slots import SLOTS
from kbp.tac.kb import read_kb
from tests.product import corpus_of

NASTY = '=cmd|"é" <b>\\ # \x0b.'


def graph_of(*names):
    kb = KnowledgeGraph(SLOTS)
    for number, name in enumerate(names, 1):
        kb.add_node(Node(f"E{number}", name, Type.PERSON, [name], [(name, ("d", i, i + 1)) for i in range(number)]))
    return kb


def test_text_stays_text_in_every_export(tmp_path):
    kb = graph_of(NASTY, "Bo Ek")
    one, other = kb.nodes()
    one.link = "P 1"
    evidence = (Evidence("d", NASTY, 0, (0, 1), (2, 3)),)
    for slot, filler in (("per:spouse", other), ("per:title", kb.add_node(Node("V3", NASTY, Type.TITLE)))):
        kb.add_edge(Edge(one, filler, Statement(NASTY, slot, filler.name, filler.type, 0.5, evidence), (("d", 0, 3),)))
    export(kb, tmp_path)

    header, entity, *_, fact = map(json.loads, (tmp_path / "kb.jsonl").read_text().splitlines())
    assert (header["format"], entity["link"], fact["filler"], fact["filler_id"]) == (1, "P 1", NASTY, None)
    with (tmp_path / "kb.csv").open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[-1]
    assert row["subject"] == row["filler"] == f"'{NASTY}" and row["sentence"].startswith("'=")
    graph = nx.read_graphml(tmp_path / "kb.graphml")
    assert (graph.graph["format"], graph.nodes["E1"]["label"], len(graph.edges)) == (1, NASTY.replace("\x0b", " "), 2)
    rdf, subject = rdflib.Graph().parse(tmp_path / "kb.ttl"), rdflib.URIRef("urn:kbp:entity:E1")
    assert str(rdf.value(subject, rdflib.URIRef("urn:kbp:per:title"))) == NASTY
    objects = {line.predicate: line.object for line in read_kb(tmp_path / "kb.tsv").assertions}
    assert (objects["per:title"], objects["per:spouse"], objects["link"]) == (NASTY, ":E2", "user:P 1")


def test_a_dropped_fact_takes_its_inverse_with_it(tmp_path):
    text = "Ines Varga was born in Glasgow. Ines Varga is a native of Denver."
    edges = corpus_of(tmp_path, {"a": text}).build().edges()
    assert sorted(str(edge.statement) for edge in edges) == [
        "Glasgow | gpe:births_in_city | Ines Varga",
        "Ines Varga | per:city_of_birth | Glasgow",
    ]


def test_batches_do_not_change_the_graph(tmp_path, monkeypatch):
    corpus = corpus_of(tmp_path, {"a": "Ines Varga married Kenji Mori.", "b": "Kenji Mori is an architect."})
    whole = [edge.statement for edge in corpus.build().edges()]
    monkeypatch.setattr("kbp.pipeline.runner.build._PASSAGES_AT_ONCE", 1)
    monkeypatch.setattr("kbp.pipeline.runner.build._ENTITIES_AT_ONCE", 1)
    assert len(whole) == 3 and [edge.statement for edge in corpus.build().edges()] == whole


def table(tmp_path, text):
    (tmp_path / "entities.csv").write_text(text, "utf-8")
    return read_entity_table(tmp_path / "entities.csv")


def test_linking_reports_what_names_cannot_settle(tmp_path):
    kb = graph_of("Ines Varga", "Bo Ek", "Bo Ek", "Al Ode")
    rows = '\ufeffMy people\r\n\r\nNames;ID;Type\r\n"x|y\nDr. INÉS VARGA";007;person\r\n'
    rows += "Bo Ek;b;PER\r\n;;\r\nAl Ode;c;PER\r\nAl Ode;d;PER"
    link_entities(kb, table(tmp_path, rows))
    assert [node.link for node in kb.nodes()] == ["007", None, "b", None]
    assert "could be c or d" in kb.notes[0] and "2 namesakes" in kb.notes[1]


def test_names_come_from_several_columns_and_in_either_order(tmp_path):
    kb = graph_of("Ines Varga", "Bo Ek")
    link_entities(kb, table(tmp_path, 'id,type,name,aliases\na,PER,"Varga, Ines",\nb,PER,Robert Eklund,Bo\xa0Ek'))
    assert [node.link for node in kb.nodes()] == ["a", "b"]


def test_a_build_decodes_references_and_records_itself(tmp_path):
    corpus_of(tmp_path, {"a": "Ines Varga works for Harker &amp; Sons Ltd."}).build(tmp_path / "kb")
    assert "Harker & Sons" in (table := (tmp_path / "kb/kb.csv").read_text("utf-8")) and "&amp;" not in table
    assert json.loads((tmp_path / "kb/build.json").read_text())["settings"]["lstm"] is False


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,PER,Bo", "no row names the columns"),
        ("id,type,label\na,PER,Bo", "line 1: no column has the heading names"),
        ("id,type,names\n", "no row under"),
        ("id,type,names\n\na,PRE,Bo", "line 3: the type 'PRE'"),
        ("id,type,names\na,PER,Bo,Ek", "line 2: 4 cells"),
        ("id,type,names\na,PER", "line 2: the row has no names"),
        ('id,type,names\na,PER,"Bo', "line 2"),
    ],
)
def test_bad_tables(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        table(tmp_path, text)
