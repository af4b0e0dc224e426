"""The default annotator: rule-based tokens and sentences, and our own trained tagger."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from kbp.models.runtime import pad, run_network
from kbp.models.words import Floats, Ints, shipped_words
from kbp.pipeline.annotate.analysis import Analysis, TokenRange
from kbp.pipeline.annotate.tokens import split_sentences, tokenise, words_of
from kbp.records import Type

NAME_TYPES = [type for type in Type if type not in (Type.DATE, Type.NUMBER, Type.URL)]
NAME_TAGS = 1 + 2 * len(NAME_TYPES)  # Outside; then the beginning of each type; then the inside of each type.
POS_TAGS = (
    "NN NNS NNP NNPS JJ JJR JJS RB RBR RBS RP VB VBD VBG VBN VBP VBZ MD IN TO CC CD DT PDT EX POS PRP PRP$ WDT "
    "WP WP$ WRB UH FW SYM HYPH $ , . : `` '' -LRB- -RRB-"
).split()
_WINDOW = 64


@dataclass(frozen=True)
class CompactAnnotator:
    device: str = "cpu"
    version: str = "compact"  # The cache's keys already cover the shipped code and weights.

    def analyse(self, text: str) -> Analysis:
        starts, ends = tokenise(text)
        words = words_of(text, starts, ends)
        sentences = split_sentences(text, words, starts, ends)
        if not words:
            return Analysis([], [], [], [], [])
        features = shipped_words().encode(words)
        rows = [features[first:last] for first, last in windows(sentences)]
        inputs = tagger_inputs(rows)
        names, tags = run_network("tagger", inputs, self.device)
        present = np.arange(names.shape[1]) < inputs[2][:, None]
        return Analysis(
            starts=starts,
            ends=ends,
            sentences=sentences,
            tags=[POS_TAGS[tag] for tag in tags[present].argmax(1).tolist()],
            names=decode_names(names[present], words, sentences),
        )


def windows(sentences: list[TokenRange]) -> list[TokenRange]:
    """Join sentences into runs of about equal length, so that little of a batch is padding."""
    width = max(_WINDOW, *(last - first for first, last in sentences))
    joined = sentences[:1]
    for first, last in sentences[1:]:
        if last - joined[-1][0] <= width:
            joined[-1] = (joined[-1][0], last)
        else:
            joined.append((first, last))
    return joined


def tagger_inputs(rows: list[Ints]) -> tuple[Floats, Ints, Ints]:
    features = pad(rows)
    return shipped_words().vectors(features[:, :, 0]), features[:, :, 1:], np.array([len(row) for row in rows])


def decode_names(logits: Floats, words: list[str], sentences: list[TokenRange]) -> list[tuple[int, int, str]]:
    """Find each name's extent and then its type, on which the other mentions of the same words have a vote."""
    odds = np.exp(logits - logits.max(1, keepdims=True))
    odds /= odds.sum(1, keepdims=True)
    begin, inside = odds[:, 1 : 1 + len(NAME_TYPES)], odds[:, 1 + len(NAME_TYPES) :]
    types = begin + inside
    named = odds[:, 0] < 0.55
    continues = named & (inside.sum(1) > begin.sum(1))
    continues[1:] &= named[:-1] & ((types[1:] * types[:-1]).sum(1) > 0.05)
    continues[[first for first, _ in sentences]] = False
    firsts = np.flatnonzero(named & ~continues)
    lasts = np.flatnonzero(named & ~np.append(continues[1:], False)) + 1
    totals = np.vstack([np.zeros(len(NAME_TYPES)), types.cumsum(0, dtype=np.float64)])
    scores = (totals[lasts] - totals[firsts]) / (lasts - firsts)[:, None]
    ranges = list(zip(firsts.tolist(), lasts.tolist(), strict=True))
    namesakes = defaultdict(list)
    for i, (first, last) in enumerate(ranges):
        namesakes[tuple(words[first:last])].append(i)
    for same in namesakes.values():
        if len(same) > 1:
            scores[same] += 1.5 * scores[same].mean(0)
    return [(*extent, NAME_TYPES[best]) for extent, best in zip(ranges, scores.argmax(1).tolist(), strict=True)]
