import pytest

from kbp.pipeline.infer.implications import implied
from kbp.slots import SLOTS
from tests.pipeline.marked import document, entity, inferred, stated, verdicts

DOC = document("[Ana|PERSON], [Bo|PERSON] and [Cy|PERSON] saw [Norvik|ORG] and [Halden|ORG].")


def consequences(doc, *claims, confidence=0.9):
    found = list(implied(doc, [stated(doc, *claim.split(), confidence) for claim in claims], SLOTS))
    assert all(mention.rule and mention.confidence <= confidence for mention in found)
    # Otherwise an answer would depend on which other slots were asked.
    assert all({claim.split()[1] for claim in claims} <= SLOTS[mention.slot].needs for mention in found)
    return {f"{mention.subject.text} {mention.slot} {mention.filler.text}" for mention in found}


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (["Ana top_member Norvik"], {"Ana per:employee_or_member_of Norvik"}),
        (["Norvik founded_by Ana"], {"Ana per:employee_or_member_of Norvik"}),
        (["Norvik founded_by Halden"], set()),
        (["Ana parent Cy", "Bo parent Cy"], {"Ana per:siblings Bo", "Bo per:siblings Ana"}),
        (["Ana sibling Cy", "Bo sibling Cy"], {"Ana per:siblings Bo", "Bo per:siblings Ana"}),
        (["Cy parent Ana", "Cy parent Bo"], {"Ana per:spouse Bo", "Bo per:spouse Ana"}),
        (["Bo sibling Ana", "Bo parent Cy"], {"Ana per:parents Cy"}),
        (["Ana parent Bo", "Cy spouse Bo"], {"Ana per:parents Cy"}),
        (["Ana parent Bo", "Bo parent Cy"], {"Ana per:other_family Cy"}),
        (["Ana parent Bo", "Bo sibling Cy"], {"Ana per:other_family Cy"}),
        (["Ana spouse Bo", "Bo spouse Cy"], set()),
        (["Ana parent Cy", "Bo parent Cy", "Ana sibling Bo"], set()),
    ],
)
def test_employment_and_kinship(claims, expected):
    assert consequences(DOC, *claims) == expected
    assert consequences(DOC, *claims, confidence=0.1) == set()


@pytest.mark.parametrize(
    ("city", "rest", "expected"),
    [
        ("Norvikhavn", ", [Norway|COUNTRY]", {"country_of_birth Norway"}),
        ("Lyon", ". [France|COUNTRY] beat [Norway|COUNTRY]", {"country_of_birth France"}),
        ("Lyon", ". [Norway|COUNTRY] won", set()),
        ("Lyon", "", set()),
        ("Portland", ". [Oregon|STATE] beat [Maine|STATE]", {"stateorprovince_of_birth Oregon"}),
        ("London", ". [Canada|COUNTRY] won", set()),
        ("London", ", [Canada|COUNTRY] and left", {"country_of_birth Canada"}),
        ("Calcutta", ". [India|COUNTRY] won", {"country_of_birth India"}),  # A small town has it as its own name.
        ("Glasgow", ". [England|COUNTRY] beat [Scotland|COUNTRY]", {"country_of_birth Scotland"}),
        ("Lyon", ", [Norway|COUNTRY] and [Peru|COUNTRY]", set()),
        ("Riga", ", [Soviet Union|COUNTRY] and left", {"country_of_birth Soviet Union"}),
        ("Hamburg", ". [Bavaria|STATE] won", set()),
        (
            "Norvikhavn",
            ", [Oregon|STATE]. [America|COUNTRY] won",
            {"stateorprovince_of_birth Oregon", "country_of_birth America"},
        ),
    ],
)
def test_a_city_implies_the_state_and_country_that_the_text_names(city, rest, expected):
    doc = document(f"[Ana|PERSON] was born in [{city}|CITY]{rest}.")
    assert consequences(doc, f"Ana born_in {city}") == {f"Ana per:{fact}" for fact in expected}


@pytest.mark.parametrize("implications", [True, False])
def test_an_implied_mention_answers_a_query(implications):
    norvik = entity("Norvik", DOC, slot="org:employees_or_members")
    facts = inferred(norvik, [DOC], [stated(DOC, "Ana", "top_member", "Norvik")], implications=implications)
    assert verdicts(facts) == ({("org:employees_or_members", "Ana"): "kept"} if implications else {})
