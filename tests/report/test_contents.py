import json

import pytest

from kbp.records import Answer
from kbp.report.contents import gather
from kbp.report.grades import Grades, curve
from kbp.tac.ids import hop1_id
from kbp.tac.key import Judgement
from tests.runner.world import World


def contents_of(world):
    page = (world.out / "report.html").read_text("utf-8")
    return json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])


def test_a_hop_1_answer_falls_with_its_parent():
    def judged(query_id, hop, confidence, outcome):
        spans = {"provenance": [("d", 0, 1)], "filler_provenance": [("d", 0, 1)]}
        answer = Answer(query_id=query_id, slot="s", filler="f", filler_type="PER", confidence=confidence, **spans)
        return Judgement("a", hop, answer, outcome)

    child = hop1_id("a", "f", [("d", 0, 1)])
    lines = [("a", 0, 0.6, "right"), ("b", 0, 0.8, "wrong"), ("c", 0, 0.7, "ignored"), (child, 1, 0.9, "right")]
    judgements = [judged(*line) for line in lines]
    assert curve(judgements, "all", 4) == [(0.8, 0, 0), (0.6, 0.6667, 0.5)]
    assert curve(judgements, "1", 1) == [(0.6, 1, 1)]


@pytest.mark.parametrize(
    ("name", "id", "slot", "subject", "filler"),
    [
        ("Mara Quill", "quill", "per:spouse", "She", "José Brandt"),
        ("José Brandt", "quill", "per:spouse", "José Brandt", "She"),
        ("Oslo", "quill", "gpe:births_in_city", "Oslo", "Mara Quill"),
    ],
)
def test_the_two_spans_follow_the_question_and_not_the_sentence(tmp_path, name, id, slot, subject, filler):
    world = World(tmp_path)
    world.ask([(name, id, slot, None)])
    contents = gather(world.run(), Grades(), documents=4, failures=[])
    evidence = contents.evidence[contents.questions[0].fillers[0].evidence[0]]
    text = contents.sentences[evidence.sentence].text
    assert (text[slice(*evidence.subject)], text[slice(*evidence.filler)]) == (subject, filler)


def test_references_are_decoded_and_the_marks_move_with_them(tmp_path):
    world = World(tmp_path, {"a": "&ldquo;Yes&rdquo;, said Mara Quill, who is married to Jos&eacute; Brandt."})
    world.ask([("Mara Quill", "a", "per:spouse", None)])
    contents = gather(world.run(), Grades(), documents=1, failures=[])
    filler = contents.questions[0].fillers[0]
    evidence = contents.evidence[filler.evidence[0]]
    text = contents.sentences[evidence.sentence].text
    assert text.startswith("“Yes”") and text[slice(*evidence.filler)] == filler.name == "José Brandt"


def test_assessments_give_scores_and_a_note_of_what_is_unassessed(tmp_path):
    world = World(tmp_path)
    world.run()
    query, slot, _, provenance, filler, _, place, _ = (world.out / "submission.tsv").read_text("utf-8").split("\t")[:8]
    line = ["1", f"{query}:{slot}", provenance, filler, place, "C", "C", f"{query}:1"]
    (tmp_path / "a.tsv").write_text("\t".join(line), "utf-8")
    world.corpus.run(world.queries, world.out, assessments=tmp_path / "a.tsv")
    _, _, _, scores, notes, *_ = contents_of(world)
    assert scores[0] == ["0", [1, 1, 1], 1, 1, 0, []]
    assert "lines are unassessed" in notes[0]
