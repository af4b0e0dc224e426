import random
from datetime import date

import pytest

from kbp.pipeline.annotate.tokens import split_words
from kbp.pipeline.annotate.values import find_values, normalise_date
from kbp.records import Post, Type
from tests.pipeline.marked import document, text_of, types

WEDNESDAY = date(2013, 3, 13)


def dates(marked, today=WEDNESDAY, **passage):
    doc = document(marked, date=today, **passage)
    return [(text_of(doc, m), m.value) for m in doc.mentions if m.type is Type.DATE]


@pytest.mark.parametrize("today", [WEDNESDAY, None])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("March 5, 1950", "1950-03-05"),
        ("5 March 1950", "1950-03-05"),
        ("5 MARCH 1950", "1950-03-05"),
        ("5th of March, 1950", "1950-03-05"),
        ("March the 5th, 1950", "1950-03-05"),
        ("Sept. 21st 1950", "1950-09-21"),
        ("Sunday, Mar. 5, 1950", "1950-03-05"),
        ("5 March 814", "0814-03-05"),
        ("March 1950", "1950-03-XX"),
        ("March of 1950", "1950-03-XX"),
        ("1950", "1950-XX-XX"),
        ("1950-03-05", "1950-03-05"),
        ("1950/03/05", "1950-03-05"),
        ("25.12.1990", "1990-12-25"),
        ("12/25/1990", "1990-12-25"),
        ("4/4/1990", "1990-04-04"),
        ("3/4/1990", "1990-XX-XX"),  # March or April, by the writer's country.
        ("February 29, 2012", "2012-02-29"),
        ("February 29, 2013", None),
        ("31 April 1950", None),
        ("1950-13-05", None),
    ],
)
def test_an_absolute_date_does_not_depend_on_today(text, value, today):
    assert dates(f"It was on {text}.", today) == [(text, value)]


@pytest.mark.parametrize(
    ("text", "value", "undated"),
    [
        ("today", "2013-03-13", None),
        ("yesterday", "2013-03-12", None),
        ("Monday", "2013-03-11", None),
        ("Wednesday", "2013-03-13", None),
        ("Thursday", "2013-03-07", None),
        ("last Wednesday", "2013-03-06", None),
        ("next Monday", "2013-03-18", None),
        ("last week", "2013-03-XX", None),
        ("last month", "2013-02-XX", None),
        ("last year", "2012-XX-XX", None),
        ("this year", "2013-XX-XX", None),
        ("next year", "2014-XX-XX", None),
        ("last summer", "2012-XX-XX", None),
        ("three days ago", "2013-03-10", None),
        ("two weeks ago", "2013-02-XX", None),
        ("4 months ago", "2012-11-XX", None),
        ("a year ago", "2012-XX-XX", None),
        ("a decade ago", "2003-XX-XX", None),
        ("fifteen years ago", "1998-XX-XX", None),
        ("twenty-five years ago", "1988-XX-XX", None),
        ("March 5", "2013-03-05", "XXXX-03-05"),
        ("Dec. 3", "2012-12-03", "XXXX-12-03"),
        ("December", "2012-12-XX", "XXXX-12-XX"),
        ("last March", "2012-03-XX", "XXXX-03-XX"),
        ("next January", "2014-01-XX", "XXXX-01-XX"),
        ("January last year", "2012-01-XX", "XXXX-01-XX"),
        ("March 5 last year", "2012-03-05", "XXXX-03-05"),
        ("5 March of last year", "2012-03-05", "XXXX-03-05"),
    ],
)
def test_a_relative_date_counts_from_the_documents_and_is_never_guessed(text, value, undated):
    assert dates(f"It was by {text}.") == [(text, value)]
    assert dates(f"It was by {text}.", None) == [(text, undated)]


def test_the_nearest_verb_gives_the_tense():
    assert dates("She said she will leave Monday.") == [("Monday", "2013-03-18")]
    assert dates("She will leave in January.") == [("January", "2014-01-XX")]
    assert dates("They will not say who died/VBD Monday.") == [("Monday", "2013-03-11")]


def test_a_posts_date_overrules_the_documents():
    posts = [Post(start=0, end=17, date=date(2010, 5, 29))]
    assert [value for _, value in dates("It was yesterday. So was today.", posts=posts)] == ["2010-05-28", "2013-03-13"]


@pytest.mark.parametrize("text", ["The next day he left.", "It was the last year of his life.", "May I come?"])
def test_what_only_looks_like_a_date(text):
    assert dates(text) == []


def test_a_count_is_no_year():
    assert types(document("On March 3, 200 workers/NNS left.")) == [("March 3", Type.DATE), ("200", Type.NUMBER)]
    assert types(document("All 2000 workers/NNS left.")) == [("2000", Type.NUMBER)]
    assert types(document("In 2000 workers/NNS left.")) == [("2000", Type.DATE)]


def test_a_range_is_two_dates():
    assert dates("She lived 1950–2010.") == [("1950", "1950-XX-XX"), ("2010", "2010-XX-XX")]


@pytest.mark.parametrize("text", ["81", "1,200", "2.5 million", "forty-two", "a dozen", "two hundred and fifty"])
def test_numbers(text):
    assert types(document(f"There were {text} in all.")) == [(text, Type.NUMBER)]


@pytest.mark.parametrize("text", ["www.norvik.example", "https://norvik.example/a?b=1", "norvik.co.uk"])
def test_web_addresses(text):
    assert types(document(f"See {text}.")) == [(text, Type.URL)]


def test_any_run_of_date_words_gives_a_real_date_or_none():
    rng = random.Random(0)
    pool = "March Feb. Monday last this next year years week decades ago of the in , - a two twenty 5 29 31 5th 999 "
    pool = split_words(pool + "1999 2000 today summer 0/0/0000 99/99/9999 2013/02/30 and hundred")
    checked = 0
    for _ in range(3000):
        words = rng.choices(pool, k=6)
        for first, last, type in find_values(words, []):
            value = normalise_date(words[first:last], WEDNESDAY) if type is Type.DATE else None
            if value:
                assert date.fromisoformat(value.replace("XX", "01")), words
                checked += 1
    assert checked > 1000
