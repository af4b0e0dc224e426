"""One trained model: what it reads, what it predicts, and how it is stored."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from torch import Tensor
from torch.nn import functional

from kbp.classifiers import networks
from kbp.classifiers.examples import NO_RELATION, Example
from kbp.classifiers.features import features
from kbp.classifiers.folders import CARD, WEIGHTS, read_record, write_record
from kbp.classifiers.settings import Arch, Settings
from kbp.classifiers.tokens import Tokens, dependency_path, sentence
from kbp.classifiers.vocabulary import Batch, Encoded, Vocabulary
from kbp.errors import InputError, KbpError
from kbp.models.batching import batches
from kbp.records import Record

PREDICTION_TOKENS = 4000


class Card(Record):
    """All of a model but its weights. The first label is always `no_relation`."""

    settings: Settings
    labels: list[str]
    types: list[str]  # Of the entities in the training data.
    vocabulary: Vocabulary


@dataclass(frozen=True)
class Verdict:
    label: str
    probabilities: dict[str, float]  # Of every label.
    attention: list[float] | None = None


def tokens_of(example: Example, settings: Settings) -> Tokens:
    match settings.arch:
        case Arch.LR:
            return features(example, settings.mask)
        case Arch.SDP_LSTM:
            return dependency_path(example, settings.mask)
        case _:
            return sentence(example, settings.mask)


def _network(card: Card) -> networks.Network | networks.LogisticRegression:
    shape = card.settings, card.vocabulary.sizes, len(card.labels)
    match card.settings.arch:
        case Arch.PA_LSTM:
            return networks.PositionAwareLstm(*shape)
        case Arch.LSTM:
            return networks.Lstm(*shape)
        case Arch.CNN | Arch.CNN_PE:
            return networks.Cnn(*shape, positions=card.settings.arch == Arch.CNN_PE)
        case Arch.SDP_LSTM:
            return networks.SdpLstm(*shape)
        case Arch.LR:
            return networks.LogisticRegression(*shape)


def usable_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # Which one depends on the backend.
        raise KbpError(f"cannot use the device {name!r}: {str(error).splitlines()[0]}") from error


class Classifier:
    def __init__(self, card: Card, device: str = "cpu") -> None:
        self.card, self.labels, self.device = card, card.labels, usable_device(device)
        self.network = _network(card).to(self.device).eval()

    @classmethod
    def load(cls, folder: Path, device: str = "cpu") -> Self:
        classifier = cls(read_record(folder / CARD, Card), device)
        try:
            load_model(classifier.network, folder / WEIGHTS)
        except (OSError, SafetensorError, RuntimeError) as error:
            raise InputError(folder / WEIGHTS, f"missing, damaged, or not the weights that {CARD} describes") from error
        return classifier

    def save(self, folder: Path) -> None:
        """The card goes last, since it marks the folder as a finished model."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CARD).unlink(missing_ok=True)
        save_model(self.network, str(folder / WEIGHTS))
        write_record(folder / CARD, self.card)
        shutil.copymode(folder / CARD, folder / WEIGHTS)  # safetensors lets only the owner read its files.

    def encode(self, examples: Sequence[Example]) -> list[Encoded]:
        return [self.card.vocabulary.encode(tokens_of(example, self.card.settings)) for example in examples]

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        if not self.card.settings.one_vs_rest:
            return functional.cross_entropy(logits, labels)
        targets = functional.one_hot(labels, len(self.labels)).float()
        return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum") / len(labels)

    def predict(self, examples: Sequence[Example]) -> list[Verdict]:
        return self.judge(self.encode(examples))

    @torch.no_grad()
    def judge(self, items: Sequence[Encoded]) -> list[Verdict]:
        verdicts = {}
        for group in batches(range(len(items)), lambda i: len(items[i]), PREDICTION_TOKENS):
            batch = Batch.of([items[i] for i in group], self.device)
            if isinstance(self.network, networks.PositionAwareLstm):
                logits, weights = self.network.attend(batch)
            else:
                logits, weights = self.network(batch), None
            probabilities = logits.sigmoid() if self.card.settings.one_vs_rest else logits.softmax(dim=1)
            for row, (i, values) in enumerate(zip(group, probabilities.tolist(), strict=True)):
                verdicts[i] = Verdict(
                    self.labels[values.index(max(values))],
                    dict(zip(self.labels, values, strict=True)),
                    None if weights is None else weights[row, : len(items[i])].tolist(),
                )
        return [verdicts[i] for i in range(len(items))]


def labels_of(examples: Sequence[Example]) -> list[str]:
    return [NO_RELATION, *sorted({example.relation for example in examples} - {NO_RELATION})]
