import pytest

from kbp.classifiers.classifier import Classifier
from kbp.classifiers.examples import Example, read_examples, write_examples
from kbp.classifiers.folders import member_folders
from kbp.classifiers.folds import disjoint_folds
from kbp.classifiers.settings import Arch
from kbp.classifiers.training import Data, train, train_folds
from kbp.errors import KbpError
from tests.classifiers.rows import NAMES, data, examples, row, tiny


def test_folds_share_no_entity_and_lose_no_row():
    folds = disjoint_folds(examples(), 2, seed=0)
    assert sorted(name for fold in folds for name in {each.token[0] for each in fold}) == NAMES
    assert sum(map(len, folds)) == len(examples())
    with pytest.raises(KbpError, match="into 5 parts"):
        disjoint_folds(examples(), 5, seed=0)


def test_the_folder_stands_for_every_fold(tmp_path):
    train_folds(tiny(arch=Arch.LR, one_vs_rest=True, epochs=1), data(), tmp_path, folds=2)
    assert [folder.name for folder in member_folders(tmp_path)] == ["fold-0", "fold-1"]


def test_at_least_one_unlearns_the_sentences_that_only_happen_to_hold_both(tmp_path):
    bags = [Example(**row(verb, bag=str(bag))) for bag in range(20) for verb in ("married", "met", "met")]
    rows = bags + [Example(**row("met", "no_relation"))] * 20
    probes = [Example(**row("married")), Example(**row("met", "no_relation"))]

    def labels(at_least_one):
        folder = tmp_path / str(at_least_one)
        train(tiny(arch=Arch.LR, at_least_one=at_least_one, word_dropout=0), Data(rows, probes[:1]), folder)
        return [verdict.label for verdict in Classifier.load(folder).predict(probes)]

    assert labels(False) == ["per:spouse", "per:spouse"]
    assert labels(True) == ["per:spouse", "no_relation"]


def test_at_least_one_needs_bags(tmp_path):
    with pytest.raises(KbpError, match="`bag` field"):
        train(tiny(at_least_one=True), data(), tmp_path)


def test_rows_are_read_as_written(tmp_path):
    rows = [Example(**row(entity="Ana", bag="Ana / Bo", file=str(tmp_path / "rows.json")))]
    write_examples(tmp_path / "rows.json", rows)
    assert read_examples(tmp_path / "rows.json") == rows
