import numpy as np
import onnxruntime

from kbp.models.runtime import run_network
from kbp.models.words import shipped_words
from kbp.pipeline.annotate.compact import tagger_inputs
from kbp.pipeline.annotate.tokens import split_words
from kbp.resources import MODELS

PARAGRAPH = """Ines Varga, a Hungarian chemist, was born in Lyon in 1941 and studied at Halden University. She married
Pal Berg, the chief executive of Norvik Steel Corp., and moved with him to Portland, Oregon. Their daughter Eva, who
sat in the Senate for the Coastal Democratic Party, said on Tuesday that her mother had died of pneumonia in Norway."""


def test_the_integer_tagger_mostly_agrees_with_the_float_one():
    inputs = tagger_inputs([shipped_words().encode(split_words(PARAGRAPH))])
    exact = onnxruntime.InferenceSession(MODELS / "tagger.onnx")
    feed = {argument.name: value for argument, value in zip(exact.get_inputs(), inputs, strict=True)}
    for rounded, logits in zip(run_network("tagger", inputs), exact.run(None, feed), strict=True):
        assert not np.array_equal(rounded, logits) and len(np.unique(logits.argmax(-1))) > 5
        assert (rounded.argmax(-1) == logits.argmax(-1)).mean() > 0.95
