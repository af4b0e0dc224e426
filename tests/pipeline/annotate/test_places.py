import pytest

from tests.pipeline.marked import document


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Lyon|GPE], [France|GPE]", "CITY COUNTRY"),
        ("[Portland|GPE], [Ore.|GPE]", "CITY STATE"),
        ("[Bavaria|GPE]", "STATE"),
        ("[Berlin|GPE]", "CITY"),
        ("[New York|GPE]", "CITY"),
        ("[Albany|GPE], [New York|GPE]", "CITY STATE"),
        ("[Washington|GPE] state.", "STATE"),
        ("[Salem|GPE] state police", "CITY"),
        ("the province of [Norvik|GPE]", "STATE"),
        ("[Atlanta|GPE], [Georgia|GPE]", "CITY STATE"),
        ("[Tbilisi|GPE], [Georgia|STATE]", "CITY COUNTRY"),
        ("[Lebanon|GPE]", "COUNTRY"),
        ("[Lebanon|GPE], [Ohio|GPE].", "CITY STATE"),
        ("[Ontario|STATE], [California|GPE].", "CITY STATE"),
        ("[Washington|STATE], [Utah|GPE] and [Idaho|GPE]", "STATE STATE STATE"),
        ("[Europe|GPE]", "LOCATION"),
        ("[Norvik Valley|GPE]", "LOCATION"),
        ("[Norvikstad|GPE]", "CITY"),
        ("[Norvikland|COUNTRY]", "LOCATION"),
        ("[Lyon|ORG]", "CITY"),
        ("[Lyon|ORG]'s team", "ORGANIZATION"),
    ],
)
def test_kinds_of_place(marked, expected):
    assert [m.type for m in document(f"Seen in {marked}", coreference=False).mentions] == expected.split()


def test_a_dateline_is_a_city():
    assert [m.type for m in document("[LYON|PERSON] -- Rain fell.").mentions] == ["CITY"]
