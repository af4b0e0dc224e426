import pytest

from kbp.errors import InputError
from kbp.pipeline.distant.known import read_known


def read(tmp_path, facts, mapping=None):
    (tmp_path / "facts").write_bytes(facts.encode())
    if mapping:
        (tmp_path / "mapping").write_text(mapping)
    return read_known(tmp_path / "facts", mapping and tmp_path / "mapping")


@pytest.mark.parametrize(
    "table",
    [
        "entity\tfield\tvalue\nAna Ruiz\tper:employee_of\tAcme, Inc.\n",
        '\ufeffEntity,Field,Value\r\n\r\n Ana  Ruiz, per:employee_or_member_of,"Acme, Inc."\r\n,,\r\n',
        "value;entity;field;note\nAcme, Inc.;Ana Ruiz;PER:EMPLOYEE_OF\n",
        "Staff\n\nentity;field;value\nAna Ruiz;;Lyon\nentity;field;value\nAna Ruiz;per:employee_of;Acme, Inc.\n",
    ],
)
def test_reads_a_table_as_people_save_it(tmp_path, table):
    (fact,) = read(tmp_path, table).by_entity["Ana Ruiz"]
    assert (fact.slot.name, fact.value) == ("per:employee_or_member_of", "Acme, Inc.")


def test_maps_fields_to_slots_normalises_dates_and_counts_what_it_skips(tmp_path):
    facts = (
        "entity,field,value\nAna,Born,4 May 1950\nAna,born,long ago\nAna,place,Lyon\nAna,height,2 m\nBo,born,1950-05"
    )
    known = read(tmp_path, facts, "field,slot\nborn,per:date_of_birth\nplace,per:city_of_birth per:country_of_birth")
    values = [fact.value for facts in known.by_entity.values() for fact in facts]
    assert values == ["1950-05-04", "Lyon", "Lyon", "1950-05-XX"]
    assert list(known.skipped.values()) == [1, 1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Ana,per:spouse,Bo", "no row names the columns"),
        ("entity,field,value\nAna,per:spuose,Bo", "line 2: .*per:spouse"),
        ("entity,field,value\nAna,per:spouse,Bo, Jr.", "line 2: 4 cells under 3 headings"),
        ('entity,field,value\nAna,per:spouse,"Bo', "line 2: .*in quotes"),
        ("entity,field,value,start\nAna,per:spouse,Bo,soon", "line 2: the start 'soon' is not one clear date"),
        ("entity,field,value,end\nAna,per:spouse,Bo,04/05/1950", "line 2: the end '04/05/1950' is not one clear date"),
        ("entity,field,value\n", "no row gives"),
    ],
)
def test_names_the_line_and_the_cause(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, table)
