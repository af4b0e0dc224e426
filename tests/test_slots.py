import re
from collections import Counter

import pytest

from kbp.errors import KbpError
from kbp.records import Type
from kbp.slots import SLOTS


def test_the_table_has_the_65_cold_start_slots():
    assert Counter(slot.subject_type for slot in SLOTS) == {"PER": 28, "ORG": 20, "GPE": 17}


@pytest.mark.parametrize("slot", list(SLOTS), ids=lambda slot: slot.name)
def test_a_row_is_consistent(slot):
    assert {type.entity_type for type in slot.subject_types} == {slot.subject_type}
    assert slot.definition and sorted(re.findall(r"[\[\]{}]", slot.example)) == sorted("[]{}")
    assert not slot.single or slot.direction == "forward"
    for type in slot.filler_types:
        if slot.string:
            assert slot.filler_type(type) == "STRING"
        else:
            inverse = SLOTS.inverse(slot, slot.filler_type(type))
            assert type in inverse.subject_types
            assert SLOTS.inverse(inverse, slot.subject_type) is slot


@pytest.mark.parametrize(
    ("slot", "filler", "inverse"),
    [
        ("per:parents", "PER", "per:children"),
        ("per:spouse", "PER", "per:spouse"),
        ("per:country_of_birth", "GPE", "gpe:births_in_country"),
        ("org:founded_by", "PER", "per:organizations_founded"),
        ("org:founded_by", "GPE", "gpe:organizations_founded"),
        ("org:members", "ORG", "org:member_of"),
        ("per:spouse", "ORG", None),
        ("per:alternate_names", "PER", None),
    ],
)
def test_inverses(slot, filler, inverse):
    assert SLOTS.inverse(SLOTS[slot], filler) == (inverse and SLOTS[inverse])


@pytest.mark.parametrize(
    ("relation", "filler", "expected"),
    [
        ("born_in", Type.CITY, {("per:city_of_birth", False), ("gpe:births_in_city", True)}),
        ("parent", Type.PERSON, {("per:parents", False), ("per:children", True)}),
        ("spouse", Type.PERSON, {("per:spouse", False), ("per:spouse", True)}),
        ("title", Type.TITLE, {("per:title", False)}),
        ("born_in", Type.LOCATION, set()),
    ],
)
def test_the_filler_type_picks_the_slots_of_a_relation(relation, filler, expected):
    assert {(slot.name, swapped) for slot, swapped in SLOTS.stated_by(relation, Type.PERSON, filler)} == expected


def test_relations_run_one_way_between_types():
    assert SLOTS.relations_between(Type.PERSON, Type.DATE) == ["born_on", "died_on"]
    assert SLOTS.relations_between(Type.DATE, Type.PERSON) == SLOTS.relations_between(Type.CITY, Type.PERSON) == []


@pytest.mark.parametrize(
    ("slot", "relation"),
    [("per:date_of_birth", "died_on"), ("per:siblings", "parent"), ("org:employees_or_members", "top_member")],
)
def test_a_slot_needs_the_relations_that_imply_or_contradict_it(slot, relation):
    assert {SLOTS[slot].relation, relation} <= SLOTS[slot].needs
    assert "website" not in SLOTS[slot].needs


def test_an_unknown_slot_gets_a_suggestion():
    with pytest.raises(KbpError, match=r"unknown slot 'per:spose'.*per:spouse"):
        SLOTS["per:spose"]
