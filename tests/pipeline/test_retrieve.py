import pytest

from kbp.corpus.index import Index
from kbp.pipeline.retrieve import TRIGGERS, Entry, correction, locate, mention_at, retrieve
from kbp.records import EntryPoint, GivenName, Query, Type
from kbp.slots import SLOTS
from tests.pipeline.marked import by_id, document

TEXTS = {
    "twice": "Ines Varga spoke. Then INES\nVARGA left.",
    "wed": "Ines Varga married her husband.",
    "born": "Ines Varga was born there.",
    "surname": "Varga married a husband.",
    "near": "The Senate heard Eva Dahl and Norvik in Lyon.",
    "far": "The Senate heard Eva Dahl in Lyon.",
    "long": "Pal Berg spoke.\n\n" + "Rain fell all day on the hills.\n\n" * 1000 + "Berg left.",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    for name, text in TEXTS.items():
        (folder / f"{name}.txt").write_bytes(text.encode())
    return Index.open([folder], tmp_path_factory.mktemp("cache"))


def query(name="Ines Varga", slot="per:spouse", **fields):
    return Query(id="q", name=name, slot=slot, **fields)


def entry_at(doc, text):
    start = doc.passage.text.index(text)
    return Entry(doc.passage, doc.passage.span(start, start + len(text)))


@pytest.mark.parametrize(
    ("doc_id", "start", "end", "found", "note"),
    [
        ("twice", 23, 33, 23, None),
        ("twice", None, None, 0, None),
        ("twice", 20, 30, 23, "not at the given offsets"),
        ("twice", 900, 910, 23, "not at the given offsets"),
        ("surname", 0, 5, None, "not found in the text of surname"),
        ("absent", 0, 10, None, "has no document absent"),
    ],
)
def test_locate(index, doc_id, start, end, found, note):
    entry = locate(query(entry=EntryPoint(doc_id=doc_id, start=start, end=end)), index)
    assert (entry.span and entry.span.start) == found
    assert note in entry.note if note else entry.note is None


@pytest.mark.parametrize(
    ("text", "found"),
    [("Ines Varga", Type.PERSON), ("Varga", Type.PERSON), ("the Bank of Halden", Type.ORGANIZATION), ("Halden", None)],
)
def test_the_entry_point_is_a_mention_of_much_the_same_extent(text, found):
    doc = document("[Ines Varga|PERSON] runs the [Bank of Halden|ORG].")
    mention = mention_at(entry_at(doc, text).span, doc)
    assert (mention and mention.type) == found


@pytest.mark.parametrize(
    ("marked", "slot", "hop", "type"),
    [
        ("[Alberta|PERSON]", "per:spouse", 0, None),
        ("[Alberta|ORG]", "per:spouse", 0, Type.PERSON),
        ("[Alberta|ORG]", "per:spouse", 1, None),
        ("Alberta", "org:website", 0, Type.ORGANIZATION),
        ("Alberta", "gpe:member_of", 0, Type.STATE),
        ("[Alberta|STATE]", "gpe:births_in_country", 0, None),
    ],
)
def test_the_slot_corrects_a_missed_or_mistyped_entry_point(marked, slot, hop, type):
    doc = document(f"{marked} won.")
    given = correction(query("Alberta", slot, hop=hop), SLOTS[slot], entry_at(doc, "Alberta").span, doc)
    assert given == (type and GivenName(name="Alberta", type=type))


@pytest.mark.parametrize(("name", "type"), [("Oregon", Type.STATE), ("Berlin", Type.CITY), ("Niger", Type.COUNTRY)])
def test_a_missed_place_of_several_kinds_is_the_best_known(name, type):
    doc, slot = document(f"{name} won."), "gpe:member_of"
    assert correction(query(name, slot), SLOTS[slot], entry_at(doc, name).span, doc).type is type


@pytest.mark.parametrize(
    ("marked", "name", "slot", "phrases"),
    [
        ("[Ines M. Varga|PERSON] won. [Varga|PERSON] left.", "Varga", "per:age", ["ines m varga", "ines varga"]),
        ("[Varga|PERSON] won.", "Varga", "per:age", ["varga"]),
        ("[Norvik Steel Corp.|ORG] won. [Norvik|ORG] left.", "Norvik Steel Corp.", "org:website", ["norvik steel"]),
        ("The [Ice Study Club|ORG] ([ISC|ORG]) won.", "Ice Study Club", "org:website", ["ice study club", "isc"]),
    ],
)
def test_coreference_gives_the_aliases(index, marked, name, slot, phrases):
    doc = document(marked)
    hit = retrieve(query(name, slot), SLOTS[slot], entry_at(doc, name), by_id(doc), index, limit=9)
    assert (hit.phrases, hit.anchor) == (phrases, (doc.passage.id, doc.mentions[0].chain))


@pytest.mark.parametrize(("slot", "best"), [("per:spouse", "wed:0"), ("per:city_of_birth", "born:0")])
def test_the_slots_triggers_choose_among_too_many_passages(index, slot, best):
    hit = retrieve(query(slot=slot), SLOTS[slot], Entry(), {}, index, limit=1)
    assert ([id for id, _ in hit.passages], hit.total, hit.anchor) == ([best], 3, None)


def test_triggers_are_listed_under_real_relations():
    assert set(TRIGGERS) <= set(SLOTS.relations)


def test_a_surname_is_enough_in_the_rest_of_the_entry_points_document(index):
    first, *middle, last = index.passages_of("long")
    doc = document(first.text.replace("Pal Berg", "[Pal Berg|PERSON]"), "long")
    hit = retrieve(query("Pal Berg"), SLOTS["per:spouse"], entry_at(doc, "Pal Berg"), by_id(doc), index, limit=9)
    assert middle and [id for id, _ in hit.passages] == [first.id, last.id]


@pytest.mark.parametrize(
    ("doc_id", "marked", "name", "expected"),
    [
        ("near", "The [Senate|ORG] heard [Eva Dahl|PERSON] and [Norvik|ORG] in [Lyon|CITY].", "Senate", {"near:0"}),
        ("far", "The [Senate|ORG] heard [Eva Dahl|PERSON] in [Lyon|CITY].", "Senate", {"far:0"}),
        ("far", "The [Senate|ORG] heard [Eva Dahl|PERSON] in [Lyon|CITY].", "Eva Dahl", {"far:0", "near:0"}),
    ],
)
def test_a_vague_name_is_sought_only_beside_the_other_names_of_its_passage(index, doc_id, marked, name, expected):
    doc = document(marked, doc_id)
    hit = retrieve(query(name), SLOTS["per:spouse"], entry_at(doc, name), by_id(doc), index, limit=9)
    assert ({id for id, _ in hit.passages}, hit.total) == (expected, len(expected))
