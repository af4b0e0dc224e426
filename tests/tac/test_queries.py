import re

import pytest

from kbp.errors import InputError
from kbp.records import EntryPoint
from kbp.tac.queries import read_queries
from tests.tac.examples import DATA

AGE = "<name>Orla Venn</name><slot>per:age</slot>"


@pytest.mark.parametrize("case", ["08-entry-points", "10-random"])
def test_ldc_forms_expand_to_the_official_queries(case):
    folder = DATA / "cases" / case
    assert set(read_queries(folder / "ldc_queries.xml").queries) == set(read_queries(folder / "queries.xml").queries)


def test_2014_form_keeps_its_id_and_its_raw_name(file):
    text = """<query_set><query id="CS14_ENG_001"><name>Q&amp;amp;D</name><docid>D</docid><beg>3</beg><end>9</end>
        <enttype>ORG</enttype><slot0>org:founded_by</slot0><slot1>per:age</slot1></query></query_set>"""
    query_set = read_queries(file(text))
    [query] = query_set.queries
    assert (query.id, query.name, query.next_slot) == ("CS14_ENG_001", "Q&amp;D", "per:age")
    assert query.entry == EntryPoint(doc_id="D", start=3, end=10)
    assert not query_set.single_hop


def test_single_hop_form_asks_every_slot_not_ignored(file):
    text = """<kbpslotfill>
        <query id="SF1"><name>Orla</name><docid>D</docid><enttype>PER</enttype><nodeid>NIL</nodeid></query>
        <query id="SF2"><name>Quill</name><docid>D</docid><enttype>ORG</enttype>
          <ignore>org:website org:founded</ignore></query></kbpslotfill>"""
    query_set = read_queries(file(text))
    assert query_set.single_hop
    assert [query.id for query in query_set.queries] == ["SF1"] * 25 + ["SF2"] * 14
    assert not {"org:website", "org:date_founded"} & {query.slot for query in query_set.queries}
    assert query_set.queries[0].entry == EntryPoint(doc_id="D")


def test_handwritten_query_gets_an_id_that_does_not_depend_on_its_place(file):
    [alone] = read_queries(file(f"\n<query>{AGE}</query>")).queries
    other = "<query><name>Tobin</name><slot>per:age</slot></query>"
    first, second = read_queries(file(f"\ufeff<queries>{other}\r\n<query>{AGE}</query></queries>")).queries
    assert second == alone and first.id != alone.id and alone.entry is None
    assert re.fullmatch("KBP_ENG_[0-9a-f]{10}", alone.id)


@pytest.mark.parametrize(("written", "encoding"), [("&", "utf-8"), ("&amp;", "utf-8"), ("&#38;", "utf-16")])
def test_an_ampersand_need_not_be_escaped(tmp_path, written, encoding):
    path = tmp_path / "queries.xml"
    path.write_text(f"<query><name>Q{written}D…</name><slot>org:website</slot></query>", encoding)
    assert [query.name for query in read_queries(path).queries] == ["Q&D…"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("<query_set/>", "no <query>"),
        ("<query><name>A</query>", "line 1: bad XML"),
        ("\n\n<query><name>A</name></query>", "line 3: "),
        ('\ufeff\n\n<?xml version="1.0"?>\n<query><name>A</name></query>', "line 4: .*needs a <slot>"),
        ("<q>\n<query><name>A</name><slot>per:spuose</slot></query></q>", "line 2: .*Did you mean 'per:spouse'"),
        ("<query><name>A</name><enttype>per</enttype><solt>per:age</solt></query>", "Did you mean <slot>"),
        ("<query><name>A</name></query>", "needs a <slot>"),
        ("<query><slot>per:age</slot></query>", "no <name>"),
        (f"<query>{AGE}<slot>per:title</slot></query>", "several <slot>"),
        (f"<query>{AGE}<docid>D</docid><beg>1</beg></query>", "each <name> needs"),
        (f"<query>{AGE}<docid>D</docid><beg>1</beg><end>x</end></query>", "'x' is not one"),
        (f'<q><query id="A_1">{AGE}</query><query id="A_1">{AGE}</query></q>', "used twice"),
        (f'<!DOCTYPE query [<!ENTITY a "b">]><query id="&a;">{AGE}</query>', "refused"),
    ],
)
def test_bad_files_name_the_cause(file, text, message):
    with pytest.raises(InputError, match=message):
        read_queries(file(text))


def test_external_entities_and_entity_bombs_are_refused(file):
    external = f'<!ENTITY e9 SYSTEM "{file("Orla", "other").as_uri()}">'
    bomb = '<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in external, bomb:
        with pytest.raises(InputError, match="refused"):
            read_queries(file(f"<!DOCTYPE query [{entities}]><query><name>&e9;</name><slot>per:age</slot></query>"))
