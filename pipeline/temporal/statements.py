"""The sentences that state a fact which is known only by its names."""

from kbp.names import fold, fold_text
from kbp.pipeline.matching import mentions_of
from kbp.pipeline.temporal.bounds import Statement
from kbp.records import AnnotatedDocument


def stating(doc: AnnotatedDocument, *names: str) -> list[Statement]:
    """The sentences that hold every name: as its words, or as a mention that corefers with it."""
    sentences = set.intersection(*(_holding(doc, name) for name in names))
    return [Statement(doc, sentence) for sentence in sorted(sentences)]


def _holding(doc: AnnotatedDocument, name: str) -> set[int]:
    words = f" {' '.join(fold(name))} "
    written = (f" {' '.join(fold_text(doc.span(first, last).text))} " for first, last in doc.sentences)
    return {i for i, text in enumerate(written) if words in text} | {m.sentence for m in mentions_of(doc, name)}
