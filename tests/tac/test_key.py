import json

import pytest

from kbp.errors import InputError, KbpError
from kbp.tac.key import read_key, score_with_key
from kbp.tac.measures import micro
from kbp.tac.mentions import score_mentions
from tests.tac.examples import answer, child


def entry(*names, required=True, hop1=()):
    return {"names": names, "required": required, "hop1": hop1}


def lines(*records):
    return "\n".join(map(json.dumps, records))


CHILDREN = [
    entry("Zoë Venn", "Zed", hop1=[entry("baker"), entry("mayor")]),
    entry("Mira", required=False),
    entry("Tobin", hop1=[entry("judge")]),
]
KEY = lines(
    {"query": "Q_1", "slot0": "per:children", "slot1": "per:title", "answers": CHILDREN},
    {"query": "Q_2", "slot0": "per:date_of_birth", "slot1": None, "answers": [entry("1971-XX-XX"), entry("May 1972")]},
)


def test_each_line_is_judged_and_each_miss_listed(file):
    zoe, again, optional, wrong = (answer("Q_1", "per:children", name) for name in ("the ZOE venn", "Zed", "Mira", "X"))
    dates = [answer("Q_2", "per:date_of_birth", date) for date in ("1971-XX-XX", "May 1972")]
    titles = [child(parent, "per:title", "baker") for parent in (again, zoe, optional, wrong)]
    result = score_with_key(read_key(file(KEY)), [zoe, again, optional, wrong, *dates, *titles])
    assert [j.outcome for j in result.judgements if j.hop == 0] == [
        "right",
        "wrong",
        "ignored",
        "wrong",
        "right",
        "wrong",
    ]
    assert [(j.outcome, j.duplicate, j.wrong_parent) for j in result.judgements if j.hop == 1] == [
        ("right", False, False),
        ("wrong", True, False),
        ("ignored", False, False),
        ("wrong", False, True),
    ]
    assert [(miss.parent and miss.parent.names[0], *miss.names) for miss in result.missed] == [
        (None, "Tobin"),
        ("Zoë Venn", "mayor"),
        ("Tobin", "judge"),
    ]
    assert micro(result.rows).measures == pytest.approx((3 / 8, 3 / 6, 3 / 7))


def test_an_answer_to_another_query_is_an_error(file):
    with pytest.raises(KbpError, match="Q_9"):
        score_with_key(read_key(file(KEY)), [answer("Q_9", "per:age", "4")])


def test_a_bad_key_names_its_line(file):
    with pytest.raises(InputError, match="line 3: slot0"):
        read_key(file(KEY + '\n{"query": "Q_3", "answers": []}'))


def test_only_the_queries_asked_are_scored_and_odd_dates_are_noted(kbp, file):
    queries = file('<query id="Q_2"><name>Orla</name><slot>per:date_of_birth</slot></query>', "queries.xml")
    submission = file("Q_2\tper:date_of_birth\tr\tD:0-9\t1971-XX-XX\tSTRING\tD:0-3\t0.5", "submission.tsv")
    result = kbp("score", "--queries", queries, "--key", file(KEY), "--submission", submission, "--json")
    assert json.loads(result.out)["sf"]["micro"]["all"]["f1"] == 1
    assert "does not ask them: 1" in result.err and "May 1972" in result.err


def test_mentions_match_by_overlap_in_either_direction_and_count_once(file):
    def found(slot, subject, filler):
        spans = [{"start": start, "end": end} for start, end in (subject, filler)]
        return {"doc_id": "P", "slot": slot, "subject": spans[0], "filler": spans[1]}

    facts = [{"property": "CHILD_OF", "subject": [0, 8], "object": object} for object in ([20, 28], [40, 48])]
    key = file(lines({"id": "P", "labelled": ["CHILD_OF"], "facts": facts}), "key")
    output = lines(
        found("per:children", (20, 22), (0, 8)),
        found("per:parents", (0, 8), (20, 22)),
        found("per:parents", (0, 8), (40, 41)),
        found("per:spouse", (0, 8), (40, 48)),
    )
    counts = micro(score_mentions(key, file(output)))
    assert (counts.gt, counts.right, counts.wrong) == (2, 1, 1)


@pytest.mark.parametrize(
    ("slot1", "hop1", "cause"),
    [("Slot_1", "hop1", "as 'slot1'"), ("slot1", "hop-1", "answers.0: .* as 'hop1'"), ("next", "hop1", "no slot1")],
)
def test_hop_1_is_never_lost_to_a_misspelt_field(file, slot1, hop1, cause):
    spouse = {"names": ["Tobin"], "required": True, hop1: [{"names": ["baker"], "required": True}]}
    line = {"query": "Q", "slot0": "per:spouse", slot1: "per:title", "answers": [spouse], "comment": "Checked"}
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read_key(file(json.dumps(line)))
