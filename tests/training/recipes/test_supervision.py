from dataclasses import replace

import pytest

from kbp.pipeline.candidates import find_candidates
from kbp.slots import SLOTS
from tests.pipeline.marked import document, text_of
from training.data.labelled import Labelled, Marked, Stated
from training.data.verdicts import Verdict
from training.recipes import supervision

DOC = document(
    "[Ana Ruiz|PERSON#1] of [Lyon|CITY] wed [Bo|PERSON] of [Oslo|CITY]. [She|#1] runs [Norvik|ORG] in [Lyon|CITY]."
)
FIRST = ((0, DOC.passage.text.index("She")),)
# One row of labels for each candidate, in this order.
PAIRS = [tuple(text_of(DOC, DOC.mentions[i]) for i in (c.subject, c.filler)) for c in find_candidates(DOC, SLOTS)]
ENTITIES = {"Ana Ruiz": "ana", "She": "ana", "Bo": "bo", "Lyon": "lyon", "Norvik": "norvik"}


@pytest.fixture
def supervised(monkeypatch):
    monkeypatch.setattr(supervision, "annotate", lambda passage, annotator: DOC)

    def supervise(*facts, entities=ENTITIES, **fields):
        spans = [DOC.span(mention.first, mention.last) for mention in DOC.mentions]
        marks = [Marked(span.start, span.end, entities[span.text]) for span in spans if span.text in entities]
        labelled = Labelled("set", DOC.passage.text, marks, list(facts), relations=frozenset(SLOTS.relations))
        return supervision.supervise(replace(labelled, **fields))

    return supervise


def named(supervised):
    """The bags and the negatives, as the texts of each subject and filler around the relation."""
    examples, bags = supervised
    pairs = [pair for pair in PAIRS if "Oslo" not in pair or sum(len(e.false) for e in examples) == len(PAIRS)]
    rows = [(id(example), row) for example in examples for row in range(len(example.false))]
    pair_at = dict(zip(rows, pairs, strict=True))

    def claim(example, row, column):
        return f" {SLOTS.relations[column]} ".join(pair_at[id(example), row])

    negatives = {claim(e, *place) for e in examples for place in zip(*e.false.nonzero(), strict=True)}
    return [{claim(*place) for place in bag} for bag in bags], negatives


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        (Stated("ana", "born_in", "lyon"), [{"Ana Ruiz born_in Lyon", "She born_in Lyon"}]),
        (Stated("ana", "born_in", "lyon", FIRST), [{"Ana Ruiz born_in Lyon"}]),
        (Stated("bo", "parent", "ana"), [{"Bo parent Ana Ruiz"}]),
        (Stated("bo", "spouse", "ana"), [{"Ana Ruiz spouse Bo"}, {"Bo spouse Ana Ruiz"}]),
        (Stated("ana", "top_member", "norvik"), [{"She employee Norvik"}, {"She top_member Norvik"}]),
        (Stated("bo", "employee", "norvik"), []),
    ],
)
def test_a_fact_and_each_that_it_implies_has_a_bag_of_the_places_that_could_state_it(supervised, fact, expected):
    bags, negatives = named(supervised(fact, exhaustive=True))
    assert bags == expected
    assert negatives.isdisjoint(set().union(*bags)) and "Ana Ruiz parent Bo" in negatives


@pytest.mark.parametrize("exhaustive", [True, False])
def test_only_an_exhaustive_set_denies_unmarked_mentions_and_other_sentences(supervised, exhaustive):
    _, negatives = named(supervised(Stated("ana", "born_in", "lyon", FIRST), exhaustive=exhaustive))
    assert ("Bo born_in Oslo" in negatives) == ("She born_in Lyon" in negatives) == exhaustive
    assert "Bo born_in Lyon" in negatives


def test_relations_that_a_set_does_not_label_are_masked(supervised):
    _, negatives = named(supervised(relations=frozenset({"spouse"})))
    assert negatives == {"Ana Ruiz spouse Bo", "Bo spouse Ana Ruiz"}


@pytest.mark.parametrize(("exhaustive", "expected"), [(False, [{"She school Norvik"}]), (True, [])])
def test_coreference_speaks_for_a_set_that_marks_no_pronouns(supervised, exhaustive, expected):
    names = {text: entity for text, entity in ENTITIES.items() if text != "She"}
    assert named(supervised(Stated("ana", "school", "norvik"), entities=names, exhaustive=exhaustive))[0] == expected


def test_verdicts_label_their_own_sentence_and_its_other_claims_count_half(monkeypatch):
    monkeypatch.setattr(supervision, "annotate", lambda passage, annotator: DOC)
    ana, lyon, bo, oslo = map(DOC.passage.text.index, ["Ana", "Lyon", "Bo", "Oslo"])
    verdicts = [
        Verdict("spouse", "yes", ((ana, bo),)),
        Verdict("lives_in", "yes", ((ana, lyon), (ana, oslo))),
        Verdict("born_in", "no", ((bo, lyon),)),
        Verdict("born_in", "unsure", ((bo, oslo),)),
    ]
    (example,), bags = supervision.judged(DOC.passage.text, verdicts)

    def claim(row, column):
        return f" {SLOTS.relations[column]} ".join(PAIRS[row])

    assert sorted(sorted(claim(row, column) for _, row, column in bag) for bag in bags) == [
        ["Ana Ruiz lives_in Lyon", "Ana Ruiz lives_in Oslo"],
        ["Ana Ruiz spouse Bo"],
        ["Bo spouse Ana Ruiz"],
    ]
    false = {claim(*place): example.false[place] for place in zip(*example.false.nonzero(), strict=True)}
    assert (false["Bo born_in Lyon"], false["Ana Ruiz born_in Lyon"]) == (1, 0.5)
    assert false.keys().isdisjoint({"Bo born_in Oslo", "Bo spouse Ana Ruiz"})
