"""A damaged file is read or refused with its name: no other exception escapes."""

import random
import re

import pytest

from kbp.errors import InputError
from kbp.tac.assessments import read_assessments
from kbp.tac.kb import read_kb
from kbp.tac.kb_answers import answer_queries
from kbp.tac.key import read_key, score_with_key
from kbp.tac.queries import read_queries
from kbp.tac.scorecard import read_restriction
from kbp.tac.submission import read_submission
from kbp.tac.temporal import read_temporal, score_temporal
from kbp.tac.validation import read_doc_lengths, validate_submission
from tests.tac.examples import DATA

NOISE = [b"", b"\xff", b"9" * 5000, *(text.encode() for text in '\t\n\r\0 :,-."\\#<>&²٣é\ufeff')]
KB_QUERIES = read_queries(DATA / "kb/queries.xml").queries
QUERY_SET = read_queries(DATA / "validator/queries.xml")
KEY = b'{"query": "Q", "slot0": "per:age", "slot1": null, "answers": [{"names": ["4"], "required": true}]}'
PARSERS = {
    "queries": ("cases/08-entry-points/ldc_queries.xml", read_queries),
    "assessments": ("cases/09-nominals/assessments.tsv", read_assessments),
    "submission": ("validator/two-hops.tsv", read_submission),
    "validator": ("validator/two-hops.tsv", lambda path: validate_submission(path, QUERY_SET, {"D": 5})),
    "lengths": ("validator/doclengths.tsv", read_doc_lengths),
    "kb": ("kb/kb.tsv", lambda path: answer_queries(read_kb(path), KB_QUERIES)),
    "key": (KEY, lambda path: score_with_key(read_key(path), [])),
    "restriction": (b"L Q 1\nL R", read_restriction),
    "temporal": (b"Q\tper:title\tT1\t20010101\tr\tD\ta", lambda path: score_temporal(*[read_temporal(path).fills] * 2)),
}


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_files(tmp_path, name):
    sample, parse = PARSERS[name]
    tokens = re.findall(rb"\w+|\W", sample if isinstance(sample, bytes) else (DATA / sample).read_bytes())
    path, chance = tmp_path / "file", random.Random(0)
    for _ in range(400):
        damaged = list(tokens)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(damaged))] = chance.choice(chance.choice([NOISE, tokens]))
        path.write_bytes(b"".join(damaged))
        try:
            assert parse(path) is not None
        except InputError as error:
            assert error.path == path
