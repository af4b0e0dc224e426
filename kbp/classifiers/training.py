"""Training a classifier, and the paper's protocol of several runs."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from kbp.classifiers.bags import likeliest
from kbp.classifiers.classifier import Card, Classifier, labels_of, tokens_of
from kbp.classifiers.examples import NO_RELATION, Example
from kbp.classifiers.folders import CARD, CHECKPOINTS, SELECTION, Selection, read_record, write_record
from kbp.classifiers.folds import disjoint_folds
from kbp.classifiers.scores import Score, score
from kbp.classifiers.settings import Arch, Optimizer, Settings
from kbp.classifiers.vectors import read_vectors
from kbp.classifiers.vocabulary import Batch, Vocabulary
from kbp.errors import KbpError
from kbp.models.batching import batches
from kbp.models.loop import Epoch, fit
from kbp.records import Record

# In an epoch. A small file gets small batches, or it would stop early before it had learned anything.
FEWEST_STEPS = 20


@dataclass(frozen=True)
class Data:
    train: Sequence[Example]
    dev: Sequence[Example]
    vectors: Path | None = None


@dataclass(frozen=True)
class Run:
    folder: Path
    dev: Score


class Watcher:
    """Hears of progress. This one ignores it."""

    def on_batch(self, done: int, total: int) -> None:
        pass

    def on_epoch(self, folder: Path, epoch: Epoch) -> None:
        pass


class Origin(Record):
    """What a checkpoint was trained with. Training resumes only from the same."""

    settings: Settings
    data: str


def thin_negatives(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """Keep this share of the negatives (figure 4). A smaller share keeps a subset of a larger one."""
    negatives = [i for i, example in enumerate(examples) if example.relation == NO_RELATION]
    random.Random(seed).shuffle(negatives)
    dropped = set(negatives[round(share * len(negatives)) :])
    return [example for i, example in enumerate(examples) if i not in dropped]


def _untrained(settings: Settings, examples: Sequence[Example], vectors: Path | None, device: str) -> Classifier:
    labels = labels_of(examples)
    if labels == [NO_RELATION]:
        raise KbpError(f"every training row is labelled {NO_RELATION}, so there is nothing to learn")
    if vectors and settings.arch == Arch.LR:
        raise KbpError("lr uses no word vectors; leave out --vectors")
    if settings.at_least_one and not any(example.bag for example in examples):
        raise KbpError("--at-least-one needs rows with a `bag` field, as `kbp distant` writes them")
    vocabulary = Vocabulary.of([tokens_of(example, settings) for example in examples], settings.min_count)
    known = read_vectors(vectors, vocabulary.ids[0]) if vectors else {}
    if known:
        settings = settings.model_copy(update={"word_size": len(next(iter(known.values())))})
    types = sorted({type for example in examples for type in (example.subj_type, example.obj_type)})
    torch.manual_seed(settings.seed)
    classifier = Classifier(Card(settings=settings, labels=labels, types=types, vocabulary=vocabulary), device)
    table = classifier.network.words.weight.detach()
    for word, vector in known.items():
        table[vocabulary.ids[0][word]] = torch.from_numpy(vector)
    return classifier


def _claim(folder: Path, settings: Settings, data: Data) -> None:
    """Refuse a folder that holds other work, which resuming would silently pass off as this."""
    digest = hashlib.sha256(str(data.vectors and data.vectors.stat().st_size).encode())
    for example in (*data.train, *data.dev):
        digest.update(example.model_dump_json(exclude_none=True).encode())
    origin, path = Origin(settings=settings, data=digest.hexdigest()), folder / "origin.json"
    if (folder / CARD).exists() or any((folder / CHECKPOINTS).glob("*")):
        old = read_record(path, Origin)
        free = {"epochs", "patience"}
        changes = [f"{name} {was}" for name, was in old.settings if name not in free and was != getattr(settings, name)]
        changes += ["other data or vectors"] * (old.data != origin.data)
        if changes:
            raise KbpError(f"{folder} holds a run with {', '.join(changes)}; choose another folder, or delete this one")
    write_record(path, origin)


def _optimizer(classifier: Classifier, pretrained: bool) -> torch.optim.Optimizer:
    settings, words = classifier.card.settings, classifier.network.words.weight
    groups: list[dict[str, object]] = [
        {"params": [words], "rate_share": settings.vectors_rate if pretrained else 1},
        {"params": [weight for weight in classifier.network.parameters() if weight is not words]},
    ]
    match settings.optimizer:
        case Optimizer.ADAGRAD:
            return torch.optim.Adagrad(groups)
        case Optimizer.ADAM:
            return torch.optim.Adam(groups, fused=True)
        case Optimizer.SGD:
            return torch.optim.SGD(groups)


def _losses(
    classifier: Classifier, examples: Sequence[Example], watcher: Watcher
) -> Callable[[random.Random], Iterator[Tensor]]:
    settings, device = classifier.card.settings, classifier.device
    items = classifier.encode(examples)
    labels = torch.tensor([classifier.labels.index(example.relation) for example in examples], device=device)
    tokens = sum(map(len, items)) // max(len(items) // settings.batch_size, FEWEST_STEPS)

    def epoch(rng: random.Random) -> Iterator[Tensor]:
        rows = likeliest(classifier, examples, items, rng) if settings.at_least_one else range(len(items))
        groups = batches(rows, lambda i: len(items[i]), tokens, rng)
        for done, group in enumerate(groups, 1):
            with torch.autocast(device.type, torch.bfloat16, enabled=settings.bfloat16):
                logits = classifier.network(Batch.of([items[i] for i in group], device))
            # Batches of long sentences hold fewer examples, each of which would otherwise count for more.
            yield classifier.loss(logits.float(), labels[group]) * (len(group) * len(groups) / len(rows))
            watcher.on_batch(done, len(groups))

    return epoch


def train(settings: Settings, data: Data, folder: Path, *, device: str = "cpu", watcher: Watcher | None = None) -> Run:
    """Train, or resume, one classifier, and save the weights of the epoch with the best dev F1."""
    watcher = watcher or Watcher()
    if (folder / SELECTION).exists():
        raise KbpError(f"{folder} holds several runs; choose another folder, or give --runs or --folds")
    examples = thin_negatives(data.train, settings.negatives, settings.seed)
    classifier = _untrained(settings, examples, data.vectors, device)
    dev = classifier.encode(data.dev)

    def dev_score() -> Score:
        return score(data.dev, [verdict.label for verdict in classifier.judge(dev)])

    _claim(folder, settings, data)
    for epoch in fit(
        classifier.network,
        _optimizer(classifier, pretrained=data.vectors is not None),
        losses=_losses(classifier, examples, watcher),
        evaluate=lambda: dev_score().f1,
        rates=settings.rates,
        folder=folder / CHECKPOINTS,
        seed=settings.seed,
        patience=settings.patience,
    ):
        watcher.on_epoch(folder, epoch)
    classifier.save(folder)
    return Run(folder, dev_score())


def median(runs: Sequence[Run]) -> Run:
    """The run with the median dev F1; of an even number, the lower of the middle two."""
    return sorted(runs, key=lambda run: run.dev.f1)[(len(runs) - 1) // 2]


def _refuse_single(folder: Path) -> None:
    if (folder / CARD).exists():
        raise KbpError(f"{folder} holds a single run; choose another folder, or leave out --runs and --folds")


def train_runs(
    settings: Settings,
    data: Data,
    folder: Path,
    *,
    runs: int,
    ensemble: bool = False,
    device: str = "cpu",
    watcher: Watcher | None = None,
) -> list[Run]:
    """Section 4.3: train from consecutive seeds, and let the folder stand for the median run, or for their vote."""
    _refuse_single(folder)
    done = [
        train(settings.model_copy(update={"seed": seed}), data, folder / f"seed-{seed}", device=device, watcher=watcher)
        for seed in range(settings.seed, settings.seed + runs)
    ]
    write_record(
        folder / SELECTION, Selection(members=[run.folder.name for run in (done if ensemble else [median(done)])])
    )
    return done


def train_folds(
    settings: Settings, data: Data, folder: Path, *, folds: int, device: str = "cpu", watcher: Watcher | None = None
) -> list[Run]:
    """Surdeanu et al. 2011: a model for each disjoint part of the entities. The folder stands for them all."""
    _refuse_single(folder)
    done = [
        train(settings, replace(data, train=rows), folder / f"fold-{number}", device=device, watcher=watcher)
        for number, rows in enumerate(disjoint_folds(data.train, folds, settings.seed))
    ]
    write_record(folder / SELECTION, Selection(members=[run.folder.name for run in done]))
    return done
