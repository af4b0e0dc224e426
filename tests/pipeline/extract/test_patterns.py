import pytest

from kbp.knowledge import Knowledge, load_knowledge
from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract.patterns import PatternExtractor
from kbp.slots import SLOTS
from tests.pipeline.marked import document, text_of

ANA, BO, NORVIK = "[Ana Ruiz|PERSON]", "[Bo|PERSON]", "[Norvik|ORG]"
SHIPPED = PatternExtractor(load_knowledge().patterns)


@pytest.fixture
def extractor(tmp_path):
    def read(*lines):
        (tmp_path / "mine.txt").write_text("\n".join(lines))
        knowledge = Knowledge()
        knowledge.read(tmp_path / "mine.txt")
        return PatternExtractor(knowledge.patterns)

    return read


def found(extractor, doc):
    return {
        f"{text_of(doc, subject)} {p.relation} {text_of(doc, filler)}": p
        for p in extractor.predict(doc, find_candidates(doc, SLOTS))
        for subject, filler in [(doc.mentions[p.candidate.subject], doc.mentions[p.candidate.filler])]
    }


@pytest.mark.parametrize(
    ("section", "pattern", "marked", "expected"),
    [
        ("per:parents", "SUBJ thanked FILL", f"Hello. {ANA} THANKED {BO}.", {"Ana Ruiz parent Bo"}),
        ("per:parents", "FILL raised SUBJ", f"{ANA} raised {BO}.", {"Bo parent Ana Ruiz"}),
        ("per:children", "SUBJ raised FILL", f"{ANA} raised {BO}.", {"Bo parent Ana Ruiz"}),
        ("per:spouse", "SUBJ of new_york wed FILL", f"{BO} of [New York|CITY] wed {ANA}.", {"Bo spouse Ana Ruiz"}),
        ("per:spouse", "SUBJ wed FILL", f"{ANA} wed {NORVIK}.", set()),
        ("per:spouse", ". SUBJ wed FILL", f"Hello. {ANA} wed {BO}.", set()),
        ("per:spouse", "SUBJ ..20 FILL", f"{ANA} is a poet. Then came {BO}.", set()),
    ],
)
def test_a_pattern_reads_typed_units_within_a_sentence(extractor, section, pattern, marked, expected):
    assert set(found(extractor(f"[{section}]", pattern), document(marked))) == expected


def test_the_surest_pattern_speaks(extractor):
    patterns = extractor("[spouse]", "0.6 SUBJ ..3 FILL", "0.8 SUBJ wed FILL", "0.9 SUBJ married FILL")
    (prediction,) = found(patterns, document(f"{ANA} wed {BO}.")).values()
    assert (prediction.confidence, prediction.pattern) == (0.8, "SUBJ wed FILL")


@pytest.mark.parametrize(
    ("section", "adverb", "heads", "expected"),
    [
        ("per:parents", "warmly", [1, 3, 3, -1, 3], {"Ana Ruiz parent Bo"}),
        ("per:children", "warmly", [1, 3, 3, -1, 3], {"Bo parent Ana Ruiz"}),
        ("per:parents", "never", [1, 3, 3, -1, 3], set()),
        ("per:parents", "warmly", [1, 3, 3, -1, -1], set()),
        ("per:parents", "warmly", None, set()),
    ],
)
def test_a_dependency_pattern_needs_a_path_with_no_negation(extractor, section, adverb, heads, expected):
    parse = {"heads": heads, "deprels": ["compound", "nsubj", "advmod", "root", "obj"]}
    doc = document(f"{ANA} {adverb} thanked {BO}").model_copy(update=parse)
    assert set(found(extractor(f"[{section}]", "SUBJ <nsubj thanked >obj FILL"), doc)) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (f"{NORVIK} was founded by {ANA} and {BO}.", {"Norvik founded_by Ana Ruiz", "Norvik founded_by Bo"}),
        (f"{ANA} is survived by two sons, {BO} and [Cy|PERSON].", {"Bo parent Ana Ruiz", "Cy parent Ana Ruiz"}),
        (f"{BO} was born in [Lyon|CITY], [France|COUNTRY].", {"Bo born_in Lyon", "Bo born_in France"}),
        (f"{BO} (1941–1990) was there.", {"Bo born_on 1941", "Bo died_on 1990"}),
        (f"{ANA} never married {BO}.", set()),
        (f"{ANA} married {BO}'s friend.", set()),
        (f"{ANA} will work for {NORVIK}.", set()),
    ],
)
def test_the_shipped_patterns(marked, expected):
    assert set(found(SHIPPED, document(marked))) == expected
