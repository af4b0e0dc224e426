from pathlib import Path

import pytest

from kbp import InputError
from kbp.patterns import compile_pattern


def matches(source, sentence):
    """The sentence is written as units, of which the first and the last PERSON are the arguments."""
    pattern = compile_pattern(source, "spouse", 0.9, {}, swapped=False, origin=(Path("mine.txt"), 7))
    text = sentence + " "
    first, second = ((start, text.index(" ", start) + 1) for start in (text.index("PERSON"), text.rindex("PERSON")))
    return pattern.matches(text, first, second)


@pytest.mark.parametrize(
    ("source", "sentence", "expected"),
    [
        ("SUBJ wed FILL", "PERSON:a wed PERSON:b .", True),
        ("SUBJ wed FILL", "PERSON:a then wed PERSON:b", False),
        ("SUBJ then? wed|married FILL", "PERSON:a married PERSON:b", True),
        ("SUBJ ..2 wed FILL", "PERSON:a x y wed PERSON:b", True),
        ("SUBJ ..2 wed FILL", "PERSON:a x y z wed PERSON:b", False),
        ("SUBJ ..2 wed FILL", "PERSON:a never wed PERSON:b", False),
        ("SUBJ marr* TITLE FILL", "PERSON:a marries TITLE:bell_founder PERSON:b", True),
        ("SUBJ { a b | c }* FILL", "PERSON:a a b c a b PERSON:b", True),
        ("SUBJ wed FILL !{ 's }", "PERSON:a wed PERSON:b 's son", False),
        ("wedding of SUBJ and FILL", "the wedding of PERSON:a and PERSON:b .", True),
        ("wedding of SUBJ and FILL", "the nonwedding of PERSON:a and PERSON:b .", False),
        ("wedding of SUBJ and FILL", "wedding of the PERSON:a and PERSON:b .", False),
        ("SUBJ a.c FILL", "PERSON:a abc PERSON:b", False),
    ],
)
def test_elements(source, sentence, expected):
    assert matches(source, sentence) is expected


def test_a_pattern_that_backtracks_is_stopped_and_named(monkeypatch):
    monkeypatch.setattr("kbp.patterns.SLOWEST_MATCH", 0.05)
    with pytest.raises(InputError, match=r"mine.txt, line 7: .*too many ways"):
        matches("SUBJ { { ..9 * | * }* * }* wed|met FILL", f"PERSON:a wed {'x ' * 60}PERSON:b")
