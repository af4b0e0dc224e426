"""Table 1 of Surdeanu et al. (2011), and the other reasons for which a fact is dropped."""

import pytest

from tests.pipeline.marked import document, entity, inferred, stated, types, verdicts

INES, NORVIK = "[Ines Varga|PERSON]", "[Norvik Steel|ORG]"
PLACED = [(INES, "born_in"), (INES, "died_in"), (NORVIK, "headquarters")]


def judged(subject, *claims, slot=None, **settings):
    """Each claim has a document of its own. A relation that starts with "<" runs from the filler to the subject."""
    docs, mentions = [], []
    for i, (relation, filler, confidence) in enumerate(claims):
        docs.append(doc := document(f"{subject} and {filler}.", str(i)))
        (name, _), (other, _), *_ = types(doc)
        ends = (other, name) if relation[0] == "<" else (name, other)
        mentions.append(stated(doc, ends[0], relation.lstrip("<"), ends[1], confidence))
    return inferred(entity(name, *docs, slot=slot), docs, mentions, implications=False, **settings)


def outcome(*arguments, **options):
    """The verdicts, the most confident fact's first."""
    return list(verdicts(judged(*arguments, **options)).values())


@pytest.mark.parametrize(("subject", "relation"), PLACED)
@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("[Lyon|CITY]", "[France|COUNTRY]", "kept"),
        ("[Norvikhavn|CITY]", "[Norway|COUNTRY]", "kept"),
        ("[Lyon|CITY], [Ontario|STATE], [Canada|COUNTRY]", "[Canada|COUNTRY]", "kept"),
        ("[Lyon|CITY]", "[Norway|COUNTRY]", "incompatible places"),
        ("[Ohio|STATE]", "[Seattle|CITY]", "incompatible places"),
        ("[Canada|COUNTRY]", "[Oregon|STATE]", "incompatible places"),
    ],
)
def test_constraints_1_to_3_places_must_nest(subject, relation, first, second, verdict):
    assert outcome(subject, (relation, first, 0.9), (relation, second, 0.8)) == ["kept", verdict]


@pytest.mark.parametrize("relations", [("born_in", "died_in"), ("lives_in", "lives_in")])
def test_other_places_need_not_nest(relations):
    assert outcome(INES, (relations[0], "[Lyon|CITY]", 0.9), (relations[1], "[Norway|COUNTRY]", 0.8)) == ["kept"] * 2


@pytest.mark.parametrize(
    ("subject", "start", "end"), [(INES, "born_on", "died_on"), (NORVIK, "founded_on", "dissolved_on")]
)
@pytest.mark.parametrize(
    ("early", "late", "verdict"),
    [
        ("1941", "1990", "kept"),
        ("3 March 1941", "1941", "kept"),
        ("1941", "3 March 1941", "kept"),
        ("3 March", "1941", "kept"),
        ("1990", "1941", "dates out of order"),
        ("4 March 1941", "3 March 1941", "dates out of order"),
    ],
)
def test_constraints_4_and_5_the_start_precedes_the_end(subject, start, end, early, late, verdict):
    assert outcome(subject, (start, early, 0.9), (end, late, 0.8)) == ["kept", verdict]
    assert outcome(subject, (start, early, 0.8), (end, late, 0.9)) == ["kept", verdict]


@pytest.mark.parametrize(
    ("subject", "filler", "first", "second", "verdict"),
    [
        (NORVIK, "[Halden Bank|ORG]", "part_of", "<part_of", "exclusive relations"),
        (NORVIK, "[Halden Bank|ORG]", "<part_of", "part_of", "exclusive relations"),
        (NORVIK, "[Halden Bank|ORG]", "part_of", "shareholder", "kept"),
        (INES, "[Pal Berg|PERSON]", "parent", "<parent", "exclusive relations"),
        (INES, "[Pal Berg|PERSON]", "spouse", "sibling", "exclusive relations"),
    ],
)
def test_constraint_6_a_parent_is_no_subsidiary_and_relatives_have_one_tie(subject, filler, first, second, verdict):
    assert outcome(subject, (first, filler, 0.9), (second, filler, 0.8)) == ["kept", verdict]


def test_constraint_6_sees_past_a_legal_form():
    claims = ("part_of", "[Halden Bank|ORG]", 0.9), ("<part_of", "[Halden Bank AG|ORG]", 0.8)
    assert outcome(NORVIK, *claims) == ["kept", "exclusive relations"]


def test_the_best_set_wins_over_the_best_fact_and_the_loser_names_its_rival():
    claims = {"[Norway|COUNTRY]": 0.9, "[Seattle|CITY]": 0.7, "[Washington|STATE]": 0.6}
    facts = judged(INES, *(("born_in", *claim) for claim in claims.items()))
    assert [f.dropped for f in facts] == ["incompatible places: conflicts with per:city_of_birth Seattle", None, None]


@pytest.mark.parametrize(
    ("slot", "claims"),
    [
        ("per:country_of_birth", [("born_in", "[Lyon|CITY]", 0.9), ("born_in", "[Norway|COUNTRY]", 0.8)]),
        ("per:date_of_death", [("born_on", "1990", 0.9), ("died_on", "1941", 0.8)]),
    ],
)
def test_slots_that_were_not_asked_constrain_too_unless_constraints_are_off(slot, claims):
    assert [bool(fact.dropped) for fact in judged(INES, *claims, slot=slot)] == [True]
    assert outcome(INES, *claims, slot=slot, constraints=False) == ["kept"]


def test_a_weak_fact_is_dropped_as_such_and_constrains_nothing():
    places = {"[Norway|COUNTRY]": 0.5, "[Seattle|CITY]": 0.49, "[Washington|STATE]": 0.48}
    assert outcome(INES, *(("born_in", *claim) for claim in places.items())) == ["kept", *["low confidence"] * 2]


@pytest.mark.parametrize("constraints", [True, False])
@pytest.mark.parametrize("rivals", [1, 8])
def test_a_single_valued_slot_keeps_one_filler_even_in_a_tie(rivals, constraints):
    ages = [("age", str(40 + i), 0.9) for i in range(1 + rivals)]
    assert outcome(INES, *ages, constraints=constraints) == ["kept", *["single-valued"] * rivals]


def test_the_subject_is_no_filler_under_its_own_name_or_another():
    first = document(f"{INES} won.", "a")
    second = document("[Nes|PERSON] wed [Ines Varga|PERSON].", "b")
    mentions = [stated(second, "Nes", "spouse", "Ines Varga")]
    ines = entity("Ines Varga", first, slot="per:spouse")
    nes, namesake = ((second.passage.id, mention.chain) for mention in second.mentions)
    for chains in [nes], [nes, namesake]:
        facts = inferred(ines.model_copy(update={"chains": ines.chains + chains}), [first, second], mentions)
        assert list(verdicts(facts).values()) == ["self-relation"] * len(chains)
