import json

import pytest
from typer.testing import CliRunner

from kbp.cli import app
from kbp.errors import KbpError
from tests.classifiers.rows import row, rows, write

TRAIN = "train --train rows.json --dev rows.json --out model --arch lr --epochs 6"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "rows.json", rows())


def kbp(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def test_trains_and_evaluates(tmp_path):
    assert "epoch 1, loss" in kbp(TRAIN).stderr
    report = kbp("evaluate --model model --data rows.json --json --by-slot --by-length --predictions out.jsonl")
    scores = json.loads(report.stdout)
    assert (scores["p"], scores["r"], scores["f1"]) == (1, 1, 1)
    assert (list(scores["by_slot"]), list(scores["by_length"])) == (["per:children", "per:spouse"], ["1-10"])
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["relation"] == "per:spouse"


def test_training_prints_only_json_on_request():
    assert json.loads(kbp(f"{TRAIN} --json").stdout)["dev"]["model"]["f1"] == 1


def test_reports_the_median_run_and_lets_runs_vote():
    assert "the median run, seed-" in kbp(f"{TRAIN} --runs 3").stdout
    assert "F1 100.0" in kbp("evaluate --model model/seed-0 --model model/seed-1 --data rows.json").stdout


def test_warns_of_labels_that_the_model_never_learned(tmp_path):
    kbp(TRAIN)
    write(tmp_path / "test.json", [row(relation="per:siblings")])
    result = kbp("evaluate --model model --data test.json --json")
    assert "per:siblings" in result.stderr
    assert json.loads(result.stdout)["r"] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--epochs 0", "epochs: "),
        ("--negatives 20", "negatives: "),
        ("--no-position-attention", "lr has no position-aware attention"),
        ("--ensemble", "needs --runs"),
        ("--vectors rows.json", "lr uses no word vectors"),
        ("--device abacus", "cannot use the device 'abacus'"),
        ("--out rows.json", "cannot write"),
    ],
)
def test_bad_options_are_explained(options, cause):
    with pytest.raises(KbpError, match=cause):
        kbp(f"{TRAIN} {options}")
