"""Splitting rows so that no entity is on two sides. Importing this loads no model library."""

import random
from collections import defaultdict
from collections.abc import Sequence

from kbp.classifiers.examples import NO_RELATION, Example
from kbp.errors import KbpError


def disjoint_folds(examples: Sequence[Example], count: int, seed: int) -> list[list[Example]]:
    """Deal the entities out, first those with a positive row. A row with no `entity` goes by its subject."""
    by_entity = defaultdict(list)
    for row in examples:
        by_entity[row.entity or " ".join(row.token[i] for i in row.subject)].append(row)
    groups = random.Random(seed).sample(list(by_entity.values()), len(by_entity))
    positive = [rows for rows in groups if any(row.relation != NO_RELATION for row in rows)]
    if len(positive) < count:
        raise KbpError(f"cannot split the rows into {count} parts: entities with a relation number {len(positive)}")
    groups = positive + [rows for rows in groups if all(row.relation == NO_RELATION for row in rows)]
    return [[row for rows in groups[number::count] for row in rows] for number in range(count)]
