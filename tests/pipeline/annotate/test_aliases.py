import pytest

from tests.pipeline.marked import chains, document


@pytest.mark.parametrize(
    "marked",
    [
        "[Ines Varga|PERSON], better known as [Ina Vee|PERSON], sang.",
        "[Ines Varga|PERSON] is a singer known professionally as [Red Fox|ORG].",
        "[Ines Varga|PERSON] (born [Agnes Holm|PERSON]) sang.",
        "[Ines Varga|PERSON], née [Holm|PERSON], sang.",
        '[Ines Varga|PERSON] wrote under the pen name "[Ina Vee|PERSON]".',
        "[Ines Varga|PERSON] or [Agnes Holm|PERSON] was a poet.",
        "[Norvik Steel|ORG], formerly [Halden Iron|ORG], grew.",
        "[Coastal Survey|ORG] ([KYV|ORG]) grew.",
        "[Coastal Survey|ORG], or [KYV|ORG], grew.",
        "[Coastal Survey|ORG] (Norwegian: [Kystverk|ORG]) grew.",
    ],
)
def test_another_name_joins_the_chain(marked):
    assert [len(chain) for chain in chains(document(marked))] == [2]


@pytest.mark.parametrize(
    "marked",
    [
        "[Ines Varga|PERSON] or [Tomas Berg|PERSON] will lead.",
        "Ask [Halden Group|ORG] or [KYV|ORG].",
        "[Ines Varga|PERSON] joined a gang known as [Red Fox|ORG].",
        "[Ines Varga|PERSON] ([KYV|ORG]) spoke.",
        "[Norvik Steel|ORG] ([Halden Iron|ORG]) grew.",
        "[Ines Varga|PERSON] came. One known as [Ina Vee|PERSON] left.",
    ],
)
def test_another_entity_does_not(marked):
    assert len(chains(document(marked))) == 2
