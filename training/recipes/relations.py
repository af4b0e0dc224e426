"""Train the relation network on all the sets together."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn.functional import logsigmoid

from kbp.corpus import read_corpus
from kbp.models.batching import batches
from kbp.models.relations import RelationNetwork
from kbp.pipeline.extract.lstm import RELATIONS, ROLES, SURNAME, WORD, network_inputs
from training.data.documents import read_docred, read_dwie, read_redocred
from training.data.labelled import is_held_out
from training.data.sentences import read_angeli, read_core, read_crowdtruth, read_fewrel, read_knowledgenet
from training.data.stories import read_stories
from training.data.tokens import read_worldwide
from training.data.verdicts import read_verdicts
from training.recipes.shipping import forward, train_and_ship
from training.recipes.supervision import Bag, Example, judged, supervise

# For each set: the share of its sentences in an epoch, and how far to trust a fact's presence and its absence.
SETS = {
    "stories": (1.0, 1.0, 1.0),
    "knowledgenet": (1.0, 1.5, 1.5),
    "redocred": (1.0, 1.0, 1.0),
    "docred": (0.8, 1.0, 0.3),
    "dwie": (1.0, 1.0, 0.7),
    "angeli": (0.4, 0.7, 0.5),
    "crowdtruth": (1.0, 0.7, 0.5),
    "fewrel": (0.7, 0.7, 0.7),
    "core": (1.0, 0.7, 0.5),
    "judged": (1.0, 1.5, 1.5),
}
# These label facts that a document implies or that are simply known, so a fact may have no sentence that states it.
DISTANT = ("redocred", "docred", "dwie")
REFERENCE = ("stories", "knowledgenet", "judged")  # Labelled exhaustively, by what the text states.


@dataclass
class Data:
    examples: list[Example] = field(default_factory=list)
    bags: list[Bag] = field(default_factory=list)

    def add(self, examples: list[Example], bags: list[Bag]) -> None:
        self.examples += examples
        self.bags += bags


def choose_witnesses(bags: list[Bag]) -> None:
    """At-least-one training: the place that the model likes best is taken to state each fact."""
    for example, row, relation in chain.from_iterable(bags):
        example.true[row, relation] = 0
    for bag in bags:
        example, row, relation = max(bag, key=lambda place: place[0].logits[place[1:]])
        belief = 1 / (1 + np.exp(-example.logits[row, relation]))
        example.true[row, relation] = min(1, 0.15 + 2 * belief) if example.source in DISTANT else 1


def judge(network: RelationNetwork, batch: list[Example], noise: np.random.Generator | None = None) -> Tensor:
    vectors, symbols, *rest = network_inputs([example.sentence for example in batch])
    if noise:  # Hide many names and a few other words, so that the model learns from context.
        named = symbols[:, :, SURNAME] > 0
        vectors[noise.random(named.shape) < np.where(named, 0.2, 0.04)] = 0
        symbols[noise.random(named.shape) < np.where(named, 0.7, 0.2), WORD] = 0
    logits, _ = forward(network, (vectors, symbols, *rest))
    for example, rows in zip(
        batch, torch.split(logits.detach(), [len(example.false) for example in batch]), strict=True
    ):
        example.logits = rows.numpy()
    return logits


def score(network: RelationNetwork, examples: list[Example], bags: list[Bag]) -> dict[str, float]:
    """F1 for each set, over the facts that have a candidate."""
    for batch in batches(examples, lambda example: len(example.sentence.symbols), 2000):
        judge(network, batch)
    truth = Counter(bag[0][0].source for bag in bags)
    right = Counter(bag[0][0].source for bag in bags if any(e.logits[row, column] > 0 for e, row, column in bag))
    wrong: Counter[str] = Counter()
    for example in examples:
        wrong[example.source] += int(((example.logits > 0) * example.false).sum())
    return {name: round(2 * right[name] / (truth[name] + right[name] + wrong[name]), 3) for name in truth}


def main(shared: Path, epochs: int = 9, more_epochs: int = 5) -> None:
    """Train on the labelled sets, and then on those and the verdicts."""
    readers = [
        read_knowledgenet,
        read_redocred,
        read_docred,
        read_dwie,
        read_angeli,
        read_crowdtruth,
        read_fewrel,
        read_core,
    ]
    texts = [*read_stories(), *(text for read in readers for text in read(shared / "data"))]
    training, held_out = Data(), Data()
    for text in texts:
        (held_out if text.held_out else training).add(*supervise(text))
    torch.manual_seed(0)
    network = RelationNetwork(roles=ROLES, relations=len(RELATIONS))
    # Each set has its own habits and omissions. A bias for each set and relation absorbs them, and is not shipped.
    habits = torch.nn.Parameter(torch.zeros(len(SETS), len(RELATIONS)))
    network.register_parameter("habits", habits)
    has_habits = torch.tensor([[source not in REFERENCE] for source in SETS])

    def losses(rng: random.Random) -> Iterator[Tensor]:
        noise = np.random.default_rng(rng.getrandbits(32))
        choose_witnesses(training.bags)
        chosen = [e for e in training.examples if rng.random() < SETS[e.source][0] and (e.true.any() or e.false.any())]
        for batch in batches(chosen, lambda example: len(example.sentence.symbols), 1200, rng):
            sources = [list(SETS).index(e.source) for e in batch for _ in e.false]
            logits = judge(network, batch, noise) + (3 * habits * has_habits)[sources]
            true = torch.tensor(np.vstack([e.true * e.weight * SETS[e.source][1] for e in batch]))
            false = torch.tensor(np.vstack([e.false * e.weight * SETS[e.source][2] for e in batch]))
            yield -(true * logsigmoid(logits) + false * logsigmoid(-logits)).sum() / 100

    def evaluate() -> float:
        scores = score(network, held_out.examples, held_out.bags)
        print(scores)
        return sum(scores.values()) / len(scores)

    example = network_inputs([example.sentence for example in training.examples[:3]])
    train = partial(train_and_ship, "relations", network, losses=losses, evaluate=evaluate, example=example)
    train(epochs=epochs)

    large = list(read_corpus([shared / "benchmarks/large/corpus.jsonl.gz"]))
    news = [*texts, *read_worldwide(shared / "data")]
    judged_texts = dict(read_verdicts([*(text.text for text in news), *(document.text for document in large)]))
    for source, verdicts in judged_texts.items():
        (held_out if is_held_out(source) else training).add(*judged(source, verdicts))
    with torch.no_grad():  # The model, not the distance, chooses the witnesses from the first epoch on.
        score(network, training.examples, [])
    print(Counter(bag[0][0].source for bag in training.bags), "facts in", len(training.examples), "sentences")
    train(epochs=more_epochs, rate=1.5e-3, checkpoints="judged")


if __name__ == "__main__":
    typer.run(main)
