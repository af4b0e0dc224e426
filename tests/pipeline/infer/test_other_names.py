import pytest

from tests.pipeline.marked import document, entity, inferred, stated, verdicts

CLUB = "The [Ice Study Club|ORG] won. The [ISC|ORG] shut."


def kept(facts):
    return [fact.filler for fact in facts if not fact.dropped]


@pytest.mark.parametrize(
    ("marked", "name", "expected"),
    [
        (CLUB, "Ice Study Club", ["ISC"]),
        (CLUB, "ISC", ["Ice Study Club"]),
        ("[Ines Varga|PERSON#1] won. [Nes|PERSON#1] left.", "Ines Varga", ["Nes"]),
        ("[Ines Varga|PERSON#1] won. [Varga|PERSON] said [she|#1] left.", "Ines Varga", []),
        ("[Norvik Steel Corp.|ORG] won. [Norvik|ORG] shut.", "Norvik Steel Corp.", []),
        ("The [U.S.|GPE] is the [United States|GPE].", "United States", []),
        ("[Ines Varga|PERSON#1] won. [Ines “Nes” Varga|PERSON#1] left.", "Ines Varga", ["Nes"]),
    ],
)
def test_coreference_gives_alternate_names_but_no_short_forms(marked, name, expected):
    doc = document(marked, start=50)
    facts = inferred(entity(name, doc), [doc], [])
    assert kept(facts) == expected
    assert all(doc.passage.span(f.filler_span.start, f.filler_span.end).text == f.filler for f in facts)
    assert inferred(entity(name, doc), [doc], [], implications=False) == []


@pytest.mark.parametrize(("name", "other"), [("Ines Varga", "Nes Halasz"), ("Nes Halasz", "Ines Varga")])
def test_a_stated_alias_runs_both_ways_and_leaves_out_the_name_asked(name, other):
    doc = document("[Ines Varga|PERSON] beat [Nes Halasz|PERSON].")
    facts = inferred(entity(name, doc), [doc], [stated(doc, "Ines Varga", "alias", "Nes Halasz")])
    assert verdicts(facts) == {("per:alternate_names", other): "kept", ("per:alternate_names", name): "self-relation"}
