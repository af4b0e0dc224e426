import pytest

from kbp.classifiers.examples import Example
from kbp.classifiers.features import features
from kbp.classifiers.tokens import dependency_path, sentence
from kbp.classifiers.vocabulary import UNKNOWN, Vocabulary
from kbp.errors import InputError
from tests.classifiers.rows import row

PENNER = Example(  # After the paper's example of a dependency path.
    **row(
        token=["Penner", "is", "survived", "by", "brother", "and", "wife", "Lisa", "Dillman"],
        obj_start=7,
        obj_end=8,
        stanford_pos=["NNP", "VBZ", "VBN", "IN", "NN", "CC", "NN", "NNP", "NNP"],
        stanford_ner=["PERSON", *"OOOOOO", "PERSON", "PERSON"],
        stanford_head=[3, 3, 0, 5, 3, 5, 5, 9, 7],
        stanford_deprel=["nsubjpass", "aux", "ROOT", "case", "nmod", "cc", "conj", "compound", "appos"],
    )
)


def test_masking_replaces_each_token_of_both_entities():
    words, _, entities = sentence(PENNER, mask=True).channels
    assert (words[0], words[7:], entities) == ("PERSON-SUBJ", ["PERSON-OBJ"] * 2, PENNER.stanford_ner)


def test_without_masking_the_entity_tags_carry_the_roles():
    words, _, entities = sentence(PENNER, mask=False).channels
    assert (words, entities[0], entities[7:]) == (PENNER.token, "PERSON-SUBJ", ["PERSON-OBJ"] * 2)


def test_escaped_brackets_read_as_plain_ones():
    assert sentence(Example(**row(verb="-LRB-")), mask=True).channels[0][1] == "("


def test_the_path_splits_at_the_common_ancestor():
    path = dependency_path(PENNER, mask=False)
    assert path.channels[0] == ["Penner", "survived", "brother", "wife", "Dillman"]
    assert (path.subject, path.filler) == (range(2), range(1, 5))


def test_a_path_crosses_from_one_root_to_another():
    assert dependency_path(Example(**row(stanford_head=[2, 0, 0, 3])), False).channels[0] == ["Ana", "married", "Bo"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"stanford_head": None, "stanford_deprel": None}, "sdp-lstm needs"), ({"stanford_head": [2, 1, 0, 3]}, "cycle")],
)
def test_an_unusable_parse_is_named_by_file_and_id(changes, cause):
    with pytest.raises(InputError, match=f"rows.json: id 'bad'.*{cause}"):
        dependency_path(Example(**row(id="bad", file="rows.json", **changes)), mask=True)


def test_features_cover_the_papers_families():
    assert {
        "words SO=surviv by brother",
        "pos SO=VBN IN",
        "ner SO=O O",
        "distance=SO 3",
        "path=<nsubjpass ^ >nmod >conj >appos",
        "path words=wife",
    } <= set(features(PENNER, mask=True).channels[0])


def test_words_seen_once_are_unknown():
    items = [sentence(Example(**row(verb=verb)), mask=True) for verb in ("met", "met", "saw")]
    vocabulary = Vocabulary.of(items, min_count=2)
    assert [vocabulary.encode(item).ids[1, 0] == UNKNOWN for item in items] == [False, False, True]
