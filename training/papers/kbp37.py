"""Train the models of Zhang et al.'s tables 4 and 6 on kbp37. Each result is stored as it arrives, and not redone."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import typer

from kbp.classifiers.ensemble import Ensemble
from kbp.classifiers.examples import Example, read_examples
from kbp.classifiers.folders import write_record
from kbp.classifiers.scores import by_length, score
from kbp.classifiers.settings import Arch, Settings
from kbp.classifiers.training import Data, Watcher, train
from kbp.models.loop import Epoch
from training.papers.results import Result, result_file

budget = partial(Settings, epochs=12, patience=12)


@dataclass(frozen=True)
class Experiment:
    name: str
    settings: Settings
    vectors: bool = True


EXPERIMENTS = [
    Experiment("pa-lstm", budget()),
    Experiment("pa-lstm-unmasked", budget(mask=False)),
    Experiment("lr", budget(arch=Arch.LR), vectors=False),
    Experiment("sdp-lstm", budget(arch=Arch.SDP_LSTM)),
    Experiment("lstm", budget(arch=Arch.LSTM)),
    Experiment("cnn", budget(arch=Arch.CNN)),
    Experiment("cnn-pe", budget(arch=Arch.CNN_PE)),
    Experiment("pa-lstm-seed-1", budget(seed=1)),
    Experiment("pa-lstm-seed-2", budget(seed=2)),
    Experiment("no-position-attention", budget(position_attention=False)),
    Experiment("no-vectors", budget(), vectors=False),
    Experiment("no-word-dropout", budget(word_dropout=0)),
    Experiment("none-of-them", budget(arch=Arch.LSTM, word_dropout=0), vectors=False),
]
ENSEMBLE = ["pa-lstm", "pa-lstm-seed-1", "pa-lstm-seed-2"]


class Log(Watcher):
    def on_epoch(self, folder: Path, epoch: Epoch) -> None:
        print(f"{folder.name}, epoch {epoch.number + 1}: loss {epoch.loss:.3f}, dev F1 {epoch.score:.1%}", flush=True)


def store(name: str, folders: list[Path], dev: list[Example], test: list[Example]) -> None:
    model = Ensemble.load(folders)
    on_dev, on_test = ([verdict.label for verdict in model.predict(split)] for split in (dev, test))
    result = Result(
        settings=[member.card.settings for member in model.members],
        dev=score(dev, on_dev),
        test=score(test, on_test),
        dev_by_length=dict(by_length(dev, on_dev)),
    )
    write_record(result_file(name), result)


def main(kbp37: Path, vectors: Path, models: Path, bfloat16: bool = False) -> None:
    examples, dev, test = (read_examples(kbp37 / f"{split}.json.gz") for split in ("train", "dev", "test"))

    def trained(experiment: Experiment) -> Path:
        settings = experiment.settings.model_copy(update={"bfloat16": bfloat16})
        data = Data(examples, dev, vectors if experiment.vectors else None)
        return train(settings, data, models / experiment.name, watcher=Log()).folder

    for experiment in EXPERIMENTS:
        if not result_file(experiment.name).exists():
            store(experiment.name, [trained(experiment)], dev, test)
        if experiment.name == ENSEMBLE[-1] and not result_file("ensemble").exists():
            store("ensemble", [trained(member) for member in EXPERIMENTS if member.name in ENSEMBLE], dev, test)


if __name__ == "__main__":
    typer.run(main)
