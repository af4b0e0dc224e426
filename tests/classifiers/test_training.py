from dataclasses import replace

import pytest

from kbp.classifiers.classifier import Classifier
from kbp.classifiers.ensemble import Ensemble
from kbp.classifiers.examples import Example
from kbp.classifiers.folders import WEIGHTS, member_folders
from kbp.classifiers.scores import Score
from kbp.classifiers.settings import Arch, Optimizer
from kbp.classifiers.training import Run, Watcher, median, thin_negatives, train, train_runs
from kbp.errors import InputError, KbpError
from tests.classifiers.rows import data, examples, row, tiny

VARIANTS = [
    *({"arch": arch} for arch in Arch),
    {"arch": Arch.LR, "one_vs_rest": True, "optimizer": Optimizer.ADAGRAD, "learning_rate": 0.5},
    {"mask": False, "position_attention": False},
    {"arch": Arch.CNN, "bfloat16": True},
]


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_learns_reloads_and_predicts_the_same_batched_as_alone(tmp_path, changes):
    assert train(tiny(**changes), data(), tmp_path).dev.f1 == 1
    model = Classifier.load(tmp_path)
    assert [verdict.label for verdict in model.predict(examples())] == [example.relation for example in examples()]

    other_paths = [row(stanford_head=[0, 1, 2, 3]), row(extra=2, stanford_head=[4, 0, 2, 5, 2, 2])]
    mixed = examples() + [Example(**each) for each in other_paths]
    for example, batched in zip(mixed, model.predict(mixed), strict=True):
        [alone] = model.predict([example])
        assert batched.probabilities == pytest.approx(alone.probabilities, abs=1e-5)
        assert (batched.attention or []) == pytest.approx(alone.attention or [], abs=1e-5)


class Interrupter(Watcher):
    def on_epoch(self, folder, epoch):
        raise KeyboardInterrupt


@pytest.mark.parametrize("optimizer", Optimizer)
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, optimizer):
    settings = tiny(optimizer=optimizer, epochs=2)
    train(settings, data(), tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(settings, data(), tmp_path / "broken", watcher=Interrupter())
    with pytest.raises(InputError, match="no finished model"):
        member_folders(tmp_path / "broken")
    train(settings, data(), tmp_path / "broken")
    last = "checkpoints/epoch-1.safetensors"
    assert (tmp_path / "broken" / last).read_bytes() == (tmp_path / "whole" / last).read_bytes()


def test_resumes_only_with_the_same_settings_and_data(tmp_path):
    train(tiny(epochs=1), data(), tmp_path)
    with pytest.raises(KbpError, match="holds a run with arch pa-lstm"):
        train(tiny(epochs=1, arch=Arch.CNN), data(), tmp_path)
    with pytest.raises(KbpError, match="other data"):
        train(tiny(epochs=1), replace(data(), dev=examples()[1:]), tmp_path)
    train(tiny(epochs=2), data(), tmp_path)
    assert (tmp_path / "checkpoints/epoch-1.safetensors").exists()


def test_a_run_that_diverged_at_once_leaves_its_folder_free(tmp_path):
    with pytest.raises(KbpError, match="diverged"):
        train(tiny(epochs=1, learning_rate=1e37), data(), tmp_path)
    assert train(tiny(epochs=1), data(), tmp_path).folder == tmp_path


def test_starts_from_the_given_vectors(tmp_path):
    (tmp_path / "vectors.txt").write_text("married 1 2 3\n")
    train(tiny(epochs=1, learning_rate=1e-9), replace(data(), vectors=tmp_path / "vectors.txt"), tmp_path)
    model = Classifier.load(tmp_path)
    assert model.network.words.weight[model.card.vocabulary.ids[0]["married"]].tolist() == pytest.approx([1, 2, 3])


def test_thinning_keeps_every_positive():
    kept = thin_negatives(examples(), 0.5, seed=0)
    assert (len(kept), sum(example.relation == "no_relation" for example in kept)) == (10, 2)


def test_the_median_run_is_neither_the_best_nor_the_worst(tmp_path):
    assert median([Run(tmp_path, Score(correct, 9, 9)) for correct in (5, 9, 1, 2, 7)]).dev.correct == 5


def test_a_folder_of_runs_stands_for_the_median_or_for_the_vote(tmp_path):
    runs = train_runs(tiny(epochs=1, seed=4), data(), tmp_path, runs=3)
    assert member_folders(tmp_path) == [median(runs).folder]
    assert len({(run.folder / WEIGHTS).read_bytes() for run in runs}) == 3
    train_runs(tiny(epochs=1, seed=4), data(), tmp_path, runs=3, ensemble=True)
    assert [member.card.settings.seed for member in Ensemble.load([tmp_path]).members] == [4, 5, 6]


def test_damaged_weights_are_explained(tmp_path):
    train(tiny(epochs=1), data(), tmp_path)
    (tmp_path / WEIGHTS).write_bytes(b"half a file")
    with pytest.raises(InputError, match="damaged"):
        Classifier.load(tmp_path)
