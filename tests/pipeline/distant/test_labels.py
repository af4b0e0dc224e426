from kbp.pipeline.distant.known import Known
from kbp.pipeline.distant.labels import capped, labelled_sentences
from kbp.slots import SLOTS
from tests.pipeline.marked import document

DOC = document(
    "[Ana Ruiz|PERSON#1] met [Cy Dunn|PERSON]. [She|#1] was born in [Lyon|CITY] in 1950. "
    "[Cy Dunn|PERSON] was born in [Lyon|CITY]."
)
VALUES = {"per:city_of_birth": "LYON", "per:cities_of_residence": "Lyon", "per:date_of_birth": "1950-05-04"}
FACTS = [Known("Dr. Ana Ruiz", SLOTS[slot], value) for slot, value in VALUES.items()]


def test_a_pronoun_stands_for_the_entity_and_other_fillers_are_negatives():
    rows = [row for sentence in labelled_sentences(DOC, FACTS) for row in sentence]
    assert sorted((row.token[row.subj_start], row.relation, row.token[row.obj_start]) for row in rows) == [
        ("Ana", "no_relation", "Cy"),
        ("She", "per:cities_of_residence", "Lyon"),
        ("She", "per:city_of_birth", "Lyon"),
        ("She", "per:date_of_birth", "1950"),
    ]
    assert all((row.bag is None) == (row.relation == "no_relation") for row in rows)


def test_the_cap_keeps_the_sentences_with_known_values():
    assert {row.relation for row in capped(list(labelled_sentences(DOC, FACTS)), 1)} == set(VALUES)


def test_another_entity_gives_no_rows():
    assert not list(labelled_sentences(DOC, [Known("Eva Ruiz", SLOTS["per:city_of_birth"], "Lyon")]))


def test_a_number_matches_with_or_without_separators():
    doc = document("[Norvane Labs|ORGANIZATION] employs 12,500 people.")
    facts = [Known("Norvane Labs", SLOTS["org:number_of_employees_members"], "12500")]
    assert [row.relation for rows in labelled_sentences(doc, facts) for row in rows] == [facts[0].slot.name]
