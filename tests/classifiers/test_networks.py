import pytest
import torch

from kbp.classifiers.networks import REACH, PositionAwareLstm, Words
from kbp.classifiers.vocabulary import PADDING, UNKNOWN, Batch, Encoded
from tests.classifiers.rows import tiny

CPU = torch.device("cpu")


def position(i, s1, s2):
    """Equation 1, with the paper's inclusive ends."""
    return i - s1 if i < s1 else 0 if i <= s2 else i - s2


@pytest.mark.parametrize("position_attention", [True, False])
@torch.no_grad()
def test_pa_lstm_computes_equations_1_to_5(position_attention):
    torch.manual_seed(0)
    net = PositionAwareLstm(tiny(position_attention=position_attention), [9, 9, 9], labels=3).eval()
    ids = torch.randint(2, 9, (7, 3))
    longer = Encoded(torch.randint(2, 9, (11, 3)), (0, 1, 2, 3))
    logits, weights = net.attend(Batch.of([Encoded(ids, (1, 3, 5, 6)), longer], CPU))

    w, table = net.attention, net.positions.table.weight
    h = net.lstm(torch.cat([net.words(ids[:, 0]), net.tags[0](ids[:, 1]), net.tags[1](ids[:, 2])], dim=1))[0]
    u = []
    for i in range(7):
        inner = w.w_h.weight @ h[i] + w.w_q.weight @ h[-1]
        if position_attention:
            inner += w.w_s.weight @ table[REACH + position(i, 1, 2)] + w.w_o.weight @ table[REACH + position(i, 5, 5)]
        u.append(w.v.weight[0] @ inner.tanh())
    a = torch.stack(u).exp() / torch.stack(u).exp().sum()
    z = sum(a[i] * h[i] for i in range(7))

    assert net.lstm.num_layers == 2
    assert table.requires_grad == position_attention
    torch.testing.assert_close(weights[0], torch.cat([a, torch.zeros(4)]))
    torch.testing.assert_close(logits[0], net.output(z))


def test_word_dropout_acts_only_in_training_and_spares_padding():
    torch.manual_seed(0)
    words, ids = Words(tiny(word_dropout=0.25), 3, 1), torch.tensor([[2, PADDING]] * 4000)
    unknown = words(ids)[:, :, 0] == words.weight[UNKNOWN]
    assert unknown.float().mean(dim=0).tolist() == pytest.approx([0.25, 0], abs=0.03)
    assert not (words.eval()(ids) == words.weight[UNKNOWN]).any()
