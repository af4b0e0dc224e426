import random

import pytest

from kbp.corpus.passages import MAX_LENGTH, split
from kbp.records import Document, Post


def texts(text):
    return [passage.text for passage in split(Document(id="a", text=text))]


@pytest.mark.parametrize("text", ["", "Hi.", "a" * MAX_LENGTH, "Mostly" + " " * 50_000 + "markup."])
def test_a_short_document_is_one_passage(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("One sentence. Another here. " * 20 + "End\n\n", "End\n\n"),
        ("Then Dr. Venn of the U.S. Navy arrived. ", "arrived. "),
        ("word ", "word "),
        ("x", "x"),
    ],
)
def test_long_documents_are_cut_evenly_at_the_best_boundary(unit, ending):
    parts = texts(unit * (500_000 // len(unit)))
    assert all(part.endswith(ending) and MAX_LENGTH / 3 < len(part) < MAX_LENGTH * 1.01 for part in parts)


@pytest.mark.parametrize("seed", range(20))
def test_passages_tile_the_document_whatever_its_line_ends(seed):
    rng = random.Random(seed)
    gaps = rng.sample(["\n", "\n\n", ". ", ".\n", "  ", " \n", "\u2029", "", "\t"], 3) + [" "] * rng.choice([5, 5000])
    text = "".join(rng.choice(["Venn", "sails", "\U0001f600"]) + rng.choice(gaps) for _ in range(rng.randrange(9000)))
    for variant in (text, " " + text.replace("\n", "\r\n"), text.replace("\n", "\r")):
        passages = split(Document(id="a", text=variant))
        assert "".join(passage.text for passage in passages) == variant
        assert all(variant.startswith(passage.text, passage.start) for passage in passages)
        assert [passage.text.split() for passage in passages] == [part.split() for part in texts(text)]


def test_a_passage_carries_the_posts_that_overlap_it():
    posts = [Post(start=0, end=100), Post(start=100, end=6000), Post(start=6000, end=13_000)]
    passages = split(Document(id="a", text=("word " * 1199 + "end\n\n") * 3, posts=posts))
    assert [(passage.start, passage.posts) for passage in passages] == [
        (0, posts[:2]),
        (6000, posts[2:]),
        (12_000, posts[2:]),
    ]
