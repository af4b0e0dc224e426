"""Write a spaCy model's static vectors, for the words of a training file, in GloVe's text format."""

from pathlib import Path

import spacy
import typer

from kbp.classifiers.examples import read_examples
from kbp.files import write_whole


def main(model: str, train: Path, out: Path) -> None:
    vocab = spacy.load(model, enable=["tok2vec"]).vocab
    words = sorted({word for example in read_examples(train) for word in example.token})
    with write_whole(out) as file:
        for word in filter(vocab.has_vector, words):
            print(word, *(f"{value:.5g}" for value in vocab.get_vector(word).tolist()), file=file)


if __name__ == "__main__":
    typer.run(main)
