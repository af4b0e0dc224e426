"""Documents from the files that people have. `kbp.corpus.index` keeps them in a search index."""

from kbp.corpus.entries import document_id
from kbp.corpus.reading import Reading, read_corpus

__all__ = ["Reading", "document_id", "read_corpus"]
