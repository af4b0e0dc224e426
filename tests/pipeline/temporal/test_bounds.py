from datetime import date

import pytest

from kbp.errors import KbpError
from kbp.pipeline.temporal.bounds import Statement, bounds, extent
from kbp.pipeline.temporal.cues import context, learn_cues
from kbp.pipeline.temporal.statements import stating
from tests.pipeline.marked import document


def says(text, written=date(2011, 5, 6)):
    return Statement(document(text, date=written), 0)


def cues():
    texts = {"she joined in 1990": "start", "he left in 1990": "end", "a prize in 1990": None}
    examples = [(context(says(text).doc, says(text).dates[0]), edge) for text, edge in texts.items()]
    return learn_cues(examples * 2, lambda words: 90 if words.strip() == "in" else 2, 100)


def test_a_partial_date_is_a_range():
    assert extent("2011-10-XX") == ("20111001", "20111031")
    assert extent("2012-02-XX")[1] == "20120229"
    assert extent("2011-XX-XX") == ("20110101", "20111231")
    assert extent("2011-10-07") == ("20111007", "20111007")


def test_the_baselines_and_the_fallback():
    dated, today = [says("there from 1990 to 1995")], (None, "20110506", "20110506", None)
    assert bounds(dated, "sentence") == (None, "19901231", "19950101", None)
    assert bounds(dated, "document") == bounds([says("there now")], "sentence") == today
    assert bounds(dated, "none") == bounds([says("there now", None)], "sentence") == (None,) * 4


def test_a_date_outside_the_format_does_not_hide_another():
    assert bounds([says("built 1850 , there in 1990")], "sentence") == (None, "19901231", "19900101", None)


def test_learned_cues_tell_starts_and_ends_from_other_dates():
    both = [says("Ana joined in 2001"), says("Ana left in 2005")]
    assert bounds(both, "sentence", cues()) == ("20010101", "20011231", "20050101", "20051231")
    assert bounds([says("a prize in 2003")], "sentence", cues()) == (None, "20031231", "20030101", None)


def test_bounds_never_cross():
    assert bounds([says("Ana joined in 2001"), says("a prize in 1999")], "sentence", cues())[:2] == (None, "19991231")


def test_learning_needs_examples():
    with pytest.raises(KbpError, match="too few sentences"):
        learn_cues([], len, 1)


def test_a_given_filler_is_found_by_its_words_and_the_entity_by_coreference():
    doc = document("[Ana Ruiz|PERSON#1] spoke. [She|#1] is a Cooper. The cooper left.")
    assert [statement.sentence for statement in stating(doc, "Ana Ruiz", "cooper")] == [1]
