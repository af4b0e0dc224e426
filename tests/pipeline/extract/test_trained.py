import pickle

import pytest

from kbp.classifiers.settings import Arch
from kbp.classifiers.training import train, train_runs
from kbp.errors import InputError, KbpError
from kbp.pipeline.extract.trained import TrainedExtractor, to_example, type_name
from kbp.records import AnnotatedDocument, Candidate, Mention, Passage, Type
from tests.classifiers.rows import VERBS, data, tiny


def document(parsed=False):
    words = ["Ana", "married", "Bo", ".", "Cy", "fathered", "Di", "."]
    starts = [sum(len(word) + 1 for word in words[:i]) for i in range(len(words))]
    return AnnotatedDocument(
        passage=Passage(doc_id="doc", text=" ".join(words)),
        words=words,
        starts=starts,
        ends=[start + len(word) for start, word in zip(starts, words, strict=True)],
        tags=["NNP", "VBD", "NNP", "."] * 2,
        sentences=[(0, 4), (4, 8)],
        mentions=[Mention(first=i, last=i + 1, sentence=i // 4, type=Type.PERSON, chain=i) for i in (0, 2, 4, 6)],
        heads=[1, -1, 1, 1, 5, -1, 5, 5] if parsed else None,
        deprels=["nsubj", "ROOT", "dobj", "punct"] * 2 if parsed else None,
    )


def likely(extractor, pairs, parsed=False):
    candidates = [Candidate(passage_id="doc:0", subject=s, filler=f, relations=["parent", "spouse"]) for s, f in pairs]
    predictions = extractor.predict(document(parsed), candidates)
    return {(p.candidate.subject, p.relation, p.candidate.filler) for p in predictions if p.confidence > 0.5}


def test_a_row_counts_from_the_start_of_its_sentence():
    doc = document(parsed=True)
    example = to_example(doc, doc.mentions[3], doc.mentions[2])
    assert (example.subject, example.filler, example.stanford_head) == (range(2, 3), range(1), [2, 0, 2, 2])
    assert example.stanford_ner == ["PERSON", "O", "PERSON", "O"]


def test_types_take_the_names_that_the_model_knows():
    known = [{"STATE_OR_PROVINCE", "LOCATION"}, {"STATE"}, {"LOCATION"}, set()]
    assert [type_name(Type.STATE, each) for each in known] == [
        "STATE_OR_PROVINCE",
        "STATE",
        "LOCATION",
        "STATE_OR_PROVINCE",
    ]


@pytest.mark.parametrize("label", ["per:children", "per:children(e1,e2)", "per:parents(e2,e1)"])
def test_labels_become_relations_in_their_own_direction(tmp_path, label):
    train(tiny(), data(VERBS | {"fathered": label}), tmp_path)
    extractor = pickle.loads(pickle.dumps(TrainedExtractor(tmp_path)))
    assert likely(extractor, [(0, 1), (3, 2)]) == {(0, "spouse", 1), (3, "parent", 2)}
    assert likely(extractor, [(0, 2)]) == likely(extractor, []) == set()


def test_an_ensemble_has_its_own_version(tmp_path):
    train_runs(tiny(arch=Arch.CNN), data(), tmp_path, runs=2, ensemble=True)
    assert likely(TrainedExtractor(tmp_path), [(0, 1)]) == {(0, "spouse", 1)}
    assert len({TrainedExtractor(tmp_path / name).version for name in (".", "seed-0", "seed-1")}) == 3


def test_sdp_lstm_needs_a_parse(tmp_path):
    train(tiny(arch=Arch.SDP_LSTM), data(), tmp_path)
    assert likely(TrainedExtractor(tmp_path), [(0, 1)], parsed=True) == {(0, "spouse", 1)}
    with pytest.raises(KbpError, match="needs a dependency parse"):
        likely(TrainedExtractor(tmp_path), [(0, 1)])


def test_refuses_a_folder_without_a_model_and_a_model_without_slots(tmp_path):
    with pytest.raises(InputError, match="no finished model"):
        TrainedExtractor(tmp_path)
    train(tiny(epochs=1), data({"caused": "Cause-Effect"}), tmp_path)
    with pytest.raises(InputError, match="is a TAC slot"):
        likely(TrainedExtractor(tmp_path), [(0, 1)])
