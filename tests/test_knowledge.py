from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbp import InputError
from kbp.knowledge import Knowledge
from kbp.records import Type
from kbp.slots import SLOTS


def read(text):
    knowledge = Knowledge()
    with patch("kbp.knowledge.read_text", return_value=text):
        knowledge.read(Path("mine.txt"))
    return knowledge


def test_a_slot_words_and_a_reversed_pattern():
    knowledge = read(
        "Slot Org:Sold single CITY date: What it sold.  # note\nSUBJ sold FILL\n"
        "words title: luthier, bell founder; cooper\n[ per:children ]\n0,8\tSUBJ ’s son FILL\n"
    )
    slot, (sold, son) = knowledge.slots["org:sold"], knowledge.patterns
    assert (slot.single, slot.string, slot.definition) == (True, True, "What it sold.")
    assert "org:sold" not in SLOTS
    assert knowledge.words == {Type.TITLE: ["luthier", "bell founder", "cooper"]}
    assert (sold.relation, sold.confidence, sold.subject_first) == ("org:sold", 0.9, True)
    assert (son.relation, son.confidence, son.subject_first, son.source) == ("parent", 0.8, False, "SUBJ 's son FILL")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[per:spuose]", "Did you mean 'per:spouse'"),
        ("SUBJ wed", "SUBJ and FILL"),
        ("SUBJ { wed FILL }", "braces"),
        ("a } { SUBJ FILL", "braces"),
        ("SUBJ {wed} FILL", "spaces around braces"),
        ("SUBJ wed| FILL", "each side"),
        ("SUBJ co-wed FILL", "several tokens"),
        ("SUBJ wed, FILL", "several tokens"),
        ("SUBJ ..100 FILL", "longer than ..99"),
        ("SUBJ PERSN FILL", "Did you mean .*PERSON"),
        ("SUBJ $wed FILL", "not defined"),
        ("$wed = { wed", "braces"),
        ("80 SUBJ wed FILL", "confidence"),
        ("0.0 SUBJ wed FILL", "confidence"),
        ("slot per:spouse list PERSON", "already exists"),
        ("slot acquired ORGANIZATION", "write a slot as"),
        ("words TITLE luthier", "write a word list as"),
        ("words JOB: luthier", "not a type"),
        (f"SUBJ {'{ ' * 21}a{' }' * 21} FILL", "nested"),
    ],
)
def test_a_mistake_is_reported_by_line(line, cause):
    with pytest.raises(InputError, match=f"mine.txt, line 3: .*{cause}"):
        read(f"[per:spouse]\n\n{line}")


def test_macros_cannot_grow_without_limit():
    with pytest.raises(InputError, match="10,000 characters"):
        read("$a = word\n" + "$a = $a $a $a\n" * 50)


PIECES = "SUBJ FILL { } }? }* !{ | ..3 ..99 a b? a|b * ? CITY $a $a= [ ] ( \\ 0.5 % slot words org:x : # <nsubj".split()
RUNS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=5).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(RUNS | st.builds("{} SUBJ {} FILL {}".format, st.just("") | RUNS, RUNS, st.just("") | RUNS), max_size=2)
)
def test_any_file_gives_working_patterns_or_a_line_number(lines):
    try:
        patterns = read("\n".join(["[spouse]", *lines])).patterns
    except InputError as error:
        assert error.line > 1
    else:
        assert all(p.matches("PERSON:a b PERSON:c ", (0, 9), (11, 20)) in (True, False) for p in patterns)
