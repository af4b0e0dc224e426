"""Shrink spaCy's static vectors into the table that all the shipped models read."""

from collections import Counter
from pathlib import Path

import numpy as np
import spacy
import typer
from sklearn.decomposition import PCA

from kbp.models.words import VECTOR_SIZE, Words, vector_key
from kbp.pipeline.annotate.tokens import split_words
from kbp.resources import MODELS
from training.data.labelled import read_json_lines

COMMON_WORDS = 80_000
WORDS = 130_000


def main(shared: Path, model: str = "en_core_web_lg") -> None:
    """Keep the model's most common words, and then the most common of the large corpus, which adds names."""
    vocab = spacy.load(model, exclude=["tok2vec", "tagger", "parser", "senter", "ner", "lemmatizer"]).vocab
    rows: dict[str, int] = {}
    for key, row in vocab.vectors.key2row.items():  # In order of frequency.
        rows.setdefault(vector_key(vocab.strings[key]), row)
    counts: Counter[str] = Counter()
    for document in read_json_lines(shared / "benchmarks/large/corpus.jsonl.gz"):
        counts.update(set(split_words(vector_key(document["text"]))))
    common = [word for word in rows if split_words(word) == [word] or word in counts][:COMMON_WORDS]
    words = list(dict.fromkeys([*common, *(word for word, _ in counts.most_common() if word in rows)]))[:WORDS]
    vectors = np.asarray(vocab.vectors.data)[[rows[word] for word in words]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    weighted = np.vstack([vectors, *[vectors[:5000]] * 10])  # Function words must stay distinct.
    reduced = PCA(VECTOR_SIZE, random_state=0).fit(weighted).transform(vectors)
    reduced /= np.sqrt(reduced.std(axis=0))
    Words.save(MODELS / "words.safetensors", words, reduced / reduced.std())


if __name__ == "__main__":
    typer.run(main)
