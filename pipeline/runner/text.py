"""All the facts of one text, worked out in memory."""

import datetime

from kbp.corpus.entries import MAX_CHARACTERS, TOO_LONG, make_document
from kbp.corpus.passages import split
from kbp.errors import KbpError
from kbp.pipeline.infer import infer
from kbp.pipeline.link import link_all
from kbp.pipeline.runner.reader import Reader
from kbp.statements import Statement


def read_facts(text: str, date: datetime.date | None, reader: Reader) -> list[Statement]:
    if not isinstance(text, str):
        raise KbpError(f"the text must be a str, not {type(text).__name__}; `Corpus` reads files")
    if len(text) > MAX_CHARACTERS:
        raise KbpError(TOO_LONG)
    if isinstance(date, datetime.datetime):
        date = date.date()
    try:
        docs = {passage.id: reader.annotate(passage) for passage in split(make_document("text", text, date))}
        mentions = [mention for doc in docs.values() for mention in reader.extract(doc).mentions]
    except KbpError:
        raise
    except Exception as error:  # The annotator and the extractors may be the caller's own.
        raise KbpError(f"cannot read the text: {type(error).__name__}: {error}") from error
    entities = link_all(docs.values())
    chains = {entity.id: set(entity.chains) for entity in entities}
    facts = infer(entities, mentions, docs, reader.knowledge.slots, reader.settings)
    return [Statement.of(fact, chains[fact.entity_id]) for fact in facts if not fact.dropped]
