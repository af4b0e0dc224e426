"""Train the coreference network, on the mentions that our own tagger finds."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor

from kbp.models.resolver import Resolver
from kbp.models.words import Floats, Ints
from kbp.pipeline.annotate.anaphors import find_anaphors
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.annotate.fine_types import typed_mentions
from kbp.pipeline.annotate.name_chains import chain_names
from kbp.pipeline.annotate.resolver import CONTEXT_WORDS, TRAIT_VALUES, TRAITS, possible_antecedents, resolver_inputs
from kbp.pipeline.annotate.tokens import words_of
from training.data.labelled import Labelled
from training.data.pronouns import read_gap
from training.data.stories import read_stories
from training.recipes.shipping import train_and_ship


@dataclass
class Example:
    source: str
    inputs: tuple[Floats, Ints, Ints, Ints]
    right: Tensor  # (anaphors, mentions). A row is all false where the answer is unknown.


def make_example(labelled: Labelled) -> Example | None:
    analysis = CompactAnnotator().analyse(labelled.text)
    words = words_of(labelled.text, analysis.starts, analysis.ends)
    drafts = typed_mentions(analysis, words, [])
    chain_names(drafts, words)
    mentions = possible_antecedents(drafts, find_anaphors(drafts, words, analysis))
    entities = [labelled.entities_at(analysis.starts[m.first], analysis.ends[m.last - 1]) for m in mentions]
    right = []
    for i, anaphor in enumerate(mentions):
        if anaphor.kind != "name":
            chains = {m.chain for m, marked in zip(mentions, entities, strict=True) if marked & entities[i]}
            row = [j != i and m.chain in chains and (j < i or m.kind == "name") for j, m in enumerate(mentions)]
            row[i] = labelled.exhaustive and not entities[i]
            right.append(row)
    if not np.any(right):
        return None
    return Example(labelled.source, resolver_inputs(mentions, drafts, words, analysis.tags), torch.tensor(right))


def main(shared: Path, epochs: int = 10) -> None:
    texts = [*read_stories(), *read_gap(shared / "data")]
    training = [example for text in texts if not text.held_out and (example := make_example(text))]
    texts = [*(text for text in texts if text.held_out and text.exhaustive), *read_gap(shared / "data", "validation")]
    held_out = [example for text in texts if (example := make_example(text))]
    torch.manual_seed(0)
    resolver = Resolver(context_words=CONTEXT_WORDS, trait_values=TRAITS * TRAIT_VALUES)

    def chances(example: Example) -> Tensor:
        """The probability of a right antecedent, for each anaphor that has one within reach."""
        (logits,) = resolver(*map(torch.tensor, example.inputs))
        chance: Tensor = (logits.softmax(1) * example.right).sum(1)[(example.right & (logits > -1e3)).any(1)]
        return chance

    def losses(rng: random.Random) -> Iterator[Tensor]:
        shuffled = rng.sample(training, len(training))
        for i in range(0, len(shuffled), 12):
            yield -(torch.cat([chances(example) for example in shuffled[i : i + 12]]) + 1e-4).log().sum() / 50

    def evaluate() -> float:
        right: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for example in held_out:
            right[example.source] += int((chances(example) > 0.5).sum())
            total[example.source] += int(example.right.any(1).sum())
        print({source: f"{right[source] / count:.3f} of {count}" for source, count in total.items()})
        return right.total() / total.total()

    train_and_ship("resolver", resolver, losses=losses, evaluate=evaluate, epochs=epochs, example=held_out[0].inputs)


if __name__ == "__main__":
    typer.run(main)
