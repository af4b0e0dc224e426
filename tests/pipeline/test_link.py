import pytest

from kbp.pipeline.link import cluster, link, link_all
from kbp.pipeline.link.profiles import profile
from kbp.records import Hit, Query
from kbp.slots import SLOTS
from tests.pipeline.marked import by_id, document, mention

INES = "[Ines Varga|PERSON#1]"
NORVIK = "[Norvik Steel|ORG]"
SLOT_OF = {"Ines Varga": "per:age", "Norvik Steel": "org:website", "Senate": "org:website", "Portland": "gpe:member_of"}
COMPANY = f"met {INES} and {NORVIK} in"


def documents(*texts):
    return [document(text, str(i)) for i, text in enumerate(texts)]


def linked(name, docs, *, anchored=True):
    """The entities of a query whose entry point is in the first document."""
    hit = Hit(
        query=Query(id="q", name=name, slot=SLOT_OF[name]),
        phrases=[name.lower()],
        anchor=(docs[0].passage.id, mention(docs[0], name).chain) if anchored else None,
        passages=[(doc.passage.id, 1.0) for doc in docs],
        total=len(docs),
    )
    return link([hit], by_id(*docs), SLOTS)


def sources(entity):
    return sorted(passage_id.split(":")[0] for passage_id, _ in entity.chains)


SAME = [
    ("Ines Varga", f"{INES} won.", f"{INES} lost."),
    ("Ines Varga", f"{INES} won.", "[Inés M. Varga|PERSON] lost."),
    ("Ines Varga", f"{INES}, a [senator|TITLE], won.", f"{INES}, a [politician|TITLE], lost."),
    ("Ines Varga", f"{INES}, a [senator|TITLE], ran {NORVIK}.", f"{INES}, a [chemist|TITLE], left {NORVIK}."),
    ("Ines Varga", f"{INES} (1999) agrees.", f"{INES} (born 1941) lost."),
    ("Ines Varga", f"{INES} was born in [Bombay|CITY].", f"{INES} was born in [Mumbai|CITY]."),
    ("Ines Varga", f"A [chemist|TITLE] and {INES} won.", f"{INES}, a [senator|TITLE], lost."),
    ("Norvik Steel", f"{NORVIK} grew.", "[Norvik Steel Corp.|ORG] shut."),
    ("Senate", f"The [Senate|ORG] {COMPANY} [Lyon|CITY].", f"A [Senate|ORG] {COMPANY} [Lyon|CITY]."),
    ("Portland", "[Portland|CITY], [Oregon|STATE] grew.", "[Portland|CITY], [Ore.|STATE] voted."),
]
NAMESAKES = [
    ("Ines Varga", f"{INES} (born 1941) won.", f"{INES} (born 1980) lost."),
    ("Ines Varga", f"{INES} (1941-2001) won.", f"{INES} (born 1980) lost."),
    ("Ines Varga", f"The [chemist|TITLE] {INES} won.", f"The [senator|TITLE], {INES}, lost."),
    ("Ines Varga", f"{INES} was born in [Lyon|CITY].", f"{INES} was born in [Oslo|CITY]."),
    ("Ines Varga", f"{INES} said [she|#1] lost [her|#1] hat.", f"{INES} said [he|#1] lost [his|#1] hat."),
    ("Ines Varga", f"{INES}, a [senator|TITLE], won.", f"{INES}, a [chemist|TITLE], lost."),
    ("Norvik Steel", f"{NORVIK} of [Norway|COUNTRY] grew.", f"[Canada|COUNTRY]'s {NORVIK} shut."),
    ("Senate", f"The [Senate|ORG] {COMPANY} [Peru|COUNTRY].", f"A [Senate|ORG] {COMPANY} [Peru|COUNTRY]."),
    ("Portland", "[Portland|CITY], [Oregon|STATE] grew.", "[Portland|CITY], [Maine|STATE] voted."),
]
STRANGERS = [
    ("Ines Varga", f"{INES} won.", "[Tomas Varga|PERSON] lost."),
    ("Ines Varga", f"{INES} won.", "[Varga|PERSON] lost."),
    ("Ines Varga", f"{INES} won.", "[Ines Varga|ORG] shut."),
    ("Norvik Steel", f"{NORVIK} grew.", "[Norvik Steel Museum|ORG] shut."),
]


@pytest.mark.parametrize(
    ("name", "first", "second", "own", "namesakes"),
    [
        *((*case, ["0", "1"], []) for case in SAME),
        *((*case, ["0"], ["1"]) for case in NAMESAKES),
        *((*case, ["0"], []) for case in STRANGERS),
    ],
)
def test_a_query_and_the_whole_corpus_link_alike(name, first, second, own, namesakes):
    docs = documents(first, second)
    (entity,) = linked(name, docs)
    assert (sources(entity), [entry.doc_id for _, entry in entity.namesakes]) == (own, namesakes)
    assert [sources(other) for other in link_all(docs) if other.id == entity.id] == [own]


def test_a_surname_links_within_one_document():
    docs = [document(f"{INES} won."), document("[Varga|PERSON] left.", start=100)]
    assert linked("Ines Varga", docs)[0].names == link_all(docs)[0].names == ["Ines Varga", "Varga"]


def test_without_an_entry_point_the_most_mentioned_namesake_is_meant():
    docs = documents(*(f"{INES} (born {year}) won." for year in (1941, 1980, 1980)))
    assert sources(*linked("Ines Varga", docs, anchored=False)) == ["1", "2"]
    assert linked("Norvik Steel", docs, anchored=False) == []


def clusters(*texts):
    pool = [profile(doc, mention(doc, "Ines Varga").chain) for doc in documents(*texts)]
    return [[member.entry.doc_id for member in members] for members in cluster(pool)]


def test_a_pool_of_one():
    assert clusters(INES) == [["0"]]
    assert clusters(f"{INES} (born 1941) loves goals.", f"{INES} loves poems.") == [["0", "1"]]


@pytest.mark.parametrize(
    ("loves", "expected"),
    [("goals", [["0", "2"], ["1"]]), ("poems", [["0"], ["1", "2"]]), ("tea", [["0", "2"], ["1"]])],
)
def test_in_a_pool_of_two_a_word_that_one_cluster_has_decides(loves, expected):
    namesakes = f"{INES} (born 1941) loves goals.", f"{INES} (born 1980) loves poems."
    assert clusters(*namesakes, f"{INES} loves {loves}.") == expected


def test_a_pool_of_two_with_no_words_of_context():
    assert clusters(f"{INES} (born/VBN 1941)", f"{INES} (born/VBN 1980)", INES) == [["0", "2"], ["1"]]
