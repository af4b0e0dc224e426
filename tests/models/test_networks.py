"""The three shipped architectures, small and untrained."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import torch

from kbp.models.layers import BiLSTM
from kbp.models.relations import RelationNetwork
from kbp.models.resolver import REACH, Resolver
from kbp.models.tagger import Tagger
from kbp.models.words import shipped_words
from kbp.pipeline.annotate.anaphors import find_anaphors
from kbp.pipeline.annotate.compact import tagger_inputs
from kbp.pipeline.annotate.fine_types import typed_mentions
from kbp.pipeline.annotate.name_chains import chain_names
from kbp.pipeline.annotate.resolver import CONTEXT_WORDS, TRAIT_VALUES, TRAITS, possible_antecedents, resolver_inputs
from kbp.pipeline.annotate.tokens import words_of
from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract.lstm import RELATIONS, ROLES, encode, network_inputs
from kbp.pipeline.extract.units import Units
from kbp.slots import SLOTS
from tests.pipeline.marked import analysed, document
from training.recipes.shipping import export

SHORT = "[Ana|PERSON] saw [Lyon|CITY]. She left it for [Bo|PERSON] in 1990."
LONG = (
    "[Ines Varga|PERSON] is a [poet|TITLE]. Born in [Lyon|CITY]. [Varga|PERSON] won. "
    f"After her prize, [Eva Varga|PERSON] said that he had gone {'far ' * 35}to [Norvik|ORG] in [Oslo|CITY]. She wept."
)


def tagger_rows(marked):
    doc = document(marked)
    return [shipped_words().encode(doc.words[first:last]) for first, last in doc.sentences]


def sentences(marked):
    doc = document(marked)
    return encode(doc, Units(doc), find_candidates(doc, SLOTS))


def mentions_and_inputs(marked):
    text, analysis = analysed(marked)
    words = words_of(text, analysis.starts, analysis.ends)
    drafts = typed_mentions(analysis, words, [])
    chain_names(drafts, words)
    mentions = possible_antecedents(drafts, find_anaphors(drafts, words, analysis))
    return [words[mention.first] for mention in mentions], resolver_inputs(mentions, drafts, words, analysis.tags)


def tagger():
    return Tagger(name_tags=5, pos_tags=4, hidden_size=8, spelling_size=4).eval()


def resolver():
    return Resolver(context_words=CONTEXT_WORDS, trait_values=TRAITS * TRAIT_VALUES, size=8, pair_size=4).eval()


def relations():
    return RelationNetwork(roles=ROLES, relations=len(RELATIONS), lower_size=8, upper_size=8).eval()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def run(network, inputs):
    return [output.detach().numpy() for output in network(*map(torch.tensor, inputs))]


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-5, rtol=1e-5)


def test_each_direction_of_the_lstm_reads_only_its_own_side():
    lstm, inputs = BiLSTM(3, 2), torch.randn(4, 1, 3)
    changed = inputs + torch.tensor([0, 1, 0, 1])[:, None, None]
    moved = (lstm(inputs, torch.tensor([3])) != lstm(changed, torch.tensor([3])))[:3, 0, ::2]
    assert moved.tolist() == [[False, True], [True, True], [True, False]]


def test_the_tagger_predicts_the_same_batched_as_alone():
    network, rows = tagger(), tagger_rows(LONG)
    batched = run(network, tagger_inputs(rows))
    for i, row in enumerate(rows):
        for together, alone in zip(batched, run(network, tagger_inputs([row])), strict=True):
            assert_close(together[i, : len(row)], alone[0])


def test_the_relation_network_predicts_the_same_batched_as_alone():
    network, batch = relations(), sentences(LONG)
    singles = [replace(sentence, pairs=[pair]) for sentence in batch for pair in sentence.pairs]
    for single, logits, attention in zip(singles, *run(network, network_inputs(batch)), strict=True):
        (own_logits,), (own_attention,) = run(network, network_inputs([single]))
        assert_close(logits, own_logits)
        assert_close(attention, np.pad(own_attention, (0, len(attention) - len(own_attention))))


def test_the_resolver_predicts_the_same_batched_as_alone():
    network, (_, (*passage, anaphors)) = resolver(), mentions_and_inputs(LONG)
    alone = [run(network, (*passage, anaphor[None]))[0][0] for anaphor in anaphors]
    assert len(alone) > 1
    assert_close(run(network, (*passage, anaphors))[0], alone)


def test_an_antecedent_is_within_reach_or_a_later_name_in_the_sentence():
    far = "[Ana|PERSON] won. " + "[Bo|PERSON] won. " * REACH
    words, inputs = mentions_and_inputs(far + "After her win, [Eva|PERSON] saw him. [Cy|PERSON] left.")
    her = run(resolver(), inputs)[0][0]
    assert [word for word, logit in zip(words, her, strict=True) if logit < -1000] == ["Ana", "him", "Cy"]


@pytest.mark.filterwarnings("ignore")  # The exporter has much to say of tracing an LSTM.
@pytest.mark.parametrize(
    ("build", "inputs_of"),
    [
        (tagger, lambda marked: tagger_inputs(tagger_rows(marked))),
        (resolver, lambda marked: mentions_and_inputs(marked)[1]),
        (relations, lambda marked: network_inputs(sentences(marked))),
    ],
    ids=["tagger", "resolver", "relations"],
)
def test_the_export_agrees_with_torch_on_inputs_of_other_shapes(tmp_path, build, inputs_of):
    network = build()
    export(network, inputs_of(SHORT), tmp_path / "network.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "network.onnx")
    for inputs in map(inputs_of, [LONG, "[Ana|PERSON] said she was 40."]):
        feed = {argument.name: value for argument, value in zip(session.get_inputs(), inputs, strict=True)}
        for exported, original in zip(session.run(None, feed), run(network, inputs), strict=True):
            assert_close(exported, original)
