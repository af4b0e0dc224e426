import random

import pytest
import torch
from torch import nn

from kbp.errors import KbpError
from kbp.models.batching import batches
from kbp.models.loop import clip_gradients, fit


def test_batches_hold_each_example_once_within_the_limit():
    groups = batches(range(1, 30), lambda length: length, 40, random.Random(0))
    assert sorted(length for group in groups for length in group) == list(range(1, 30))
    assert all(len(group) * max(group) <= 40 for group in groups)


def test_sparse_gradients_are_clipped_as_dense_ones():
    sparse, dense = nn.Embedding(3, 2, sparse=True), nn.Embedding(3, 2)
    for table in sparse, dense:
        table(torch.tensor([0, 0, 2])).sum().backward()
    clip_gradients(sparse, 1)
    nn.utils.clip_grad_norm_(dense.parameters(), 1)
    torch.testing.assert_close(sparse.weight.grad.to_dense(), dense.weight.grad)


def epochs(model, folder, scores, scale=1.0):
    return fit(
        model,
        torch.optim.SGD(model.parameters()),
        losses=lambda rng: iter([-model.weight.sum() * scale]),
        evaluate=iter(scores).__next__,
        rates=[1.0] * len(scores),
        folder=folder,
        patience=2,
    )


def test_stops_early_and_keeps_the_latest_of_the_best_weights(tmp_path):
    model = nn.Embedding.from_pretrained(torch.zeros(1, 1), freeze=False)
    assert [epoch.score for epoch in epochs(model, tmp_path, [1, 3, 3, 2, 9])] == [1, 3, 3, 2]
    assert model.weight.item() == 3


def test_divergence_is_an_error(tmp_path):
    with pytest.raises(KbpError, match="diverged"):
        list(epochs(nn.Embedding(1, 1), tmp_path, [1], scale=torch.nan))
