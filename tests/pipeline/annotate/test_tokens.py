import random
from itertools import pairwise

import pytest

from kbp.pipeline.annotate.tokens import LONGEST_SENTENCE, split_sentences, split_words, tokenise, words_of

PIECES = [
    *"Varga O'Hara 's ’ s Mr. U.S. e\u0301 é &amp; &eacute; &#8217; &nbsp; &#0;".split(),
    *"1,200.5 www.a.com/b -- ... `` 東京 😀".split(),
    *" \n\t\r\u2029\u00a0\u200b\ufeff\u00ad.,!?\"'()-_<&;",
    "\n\n",
    " ",
    " ",
]


def sentences(text):
    starts, ends = tokenise(text)
    ranges = split_sentences(text, words_of(text, starts, ends), starts, ends)
    return [text[starts[first] : ends[last - 1]] for first, last in ranges]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Varga's Oslo-based firm.", "Varga 's Oslo - based firm ."),
        ("O’Hara’s “Norvik”", "O'Hara 's \" Norvik \""),
        ("Dr. J. Varga of the U.S. left", "Dr. J. Varga of the U.S. left"),
        ("$1,200.50 (www.norvik.example/a).", "$ 1,200.50 ( www.norvik.example/a ) ."),
        ("Berg &amp; Holm&apos;s P&eacute;cs", "Berg & Holm 's Pécs"),
        ("Pe\u0301cs Nor\u00advik\u200b", "Pécs Norvik"),
    ],
)
def test_words(text, words):
    assert split_words(text) == words.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Varga left Norvik Inc. on Jan. 5.", "Did she?", "Yes!"],
        ['"Go!" he said.', '"I will."', "She went."],
        ["She moved to the U.S.", "The firm stayed."],
        ["OSLO --", "Varga left."],
        ["A line that\nis wrapped."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \n", "\u2029"])
def test_a_paragraph_ends_a_sentence(gap):
    assert sentences(f"A heading{gap}and more") == ["A heading", "and more"]


def test_an_endless_sentence_is_cut():
    assert [len(s.split()) for s in sentences("word " * (2 * LONGEST_SENTENCE + 1))] == [LONGEST_SENTENCE] * 2 + [1]


def test_tokens_and_sentences_tile_any_text():
    rng = random.Random(0)
    for _ in range(1000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(30)))
        starts, ends = tokenise(text)
        words = words_of(text, starts, ends)
        assert all(start < end for start, end in zip(starts, ends, strict=True))
        for end, start in zip([0, *ends], [*starts, len(text)], strict=True):
            assert end <= start
            assert not text[end:start].strip(" \n\t\r\u2029\u00a0\u200b\ufeff😀"), text
        assert all(word.split() == [word] for word in words), text
        ranges = split_sentences(text, words, starts, ends)
        assert [i for first, last in ranges for i in range(first, last)] == list(range(len(words)))
        assert all(one[0] < other[0] for one, other in pairwise(ranges))
