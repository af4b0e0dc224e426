import datetime

import pytest

import kbp
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.records import Query
from tests.product import corpus_of

BORN = "Ines Varga was born in Portland."


def test_facts_need_no_files_and_print_nothing(tmp_path, capfd):
    found = kbp.facts(BORN, settings=kbp.Settings(cache=tmp_path / "cache"))
    sides = {fact.slot: (fact.evidence[0].subject, fact.evidence[0].filler) for fact in found}
    assert sides["per:city_of_birth"] == ((0, 10), (23, 31)) == sides["gpe:births_in_city"][::-1]
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("date", [datetime.date(2022, 5, 11), datetime.datetime(2022, 5, 11, 10, 30)])
def test_a_date_anchors_the_text(date):
    found = kbp.facts("Ines Varga died on Monday.", date=date)
    assert "Ines Varga | per:date_of_death | 2022-05-09" in map(str, found)


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_no_text_has_no_facts(text):
    assert kbp.facts(text) == []


def test_an_annotator_of_ones_own_is_used():
    class NoNames:
        version = "no names"

        def analyse(self, text):
            analysis = CompactAnnotator("cpu").analyse(text)
            analysis.names = []
            return analysis

    assert kbp.facts(BORN, annotator=NoNames()) == []


class Broken:
    version = "broken"

    def predict(self, doc, candidates):
        raise ZeroDivisionError


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kbp.Settings(min_confidence=2), "min_confidence: "),
        (lambda: kbp.Settings(max_pasages=2), "Did you mean 'max_passages'"),
        (lambda: kbp.load_settings("absent.toml"), "absent.toml"),
        (lambda: kbp.facts(BORN.encode()), "must be a str"),
        (lambda: kbp.facts(BORN, extractors=[Broken()]), "ZeroDivisionError"),
        (lambda: kbp.run_from_kb("kb.jsonl", "queries.xml"), "kb.tsv"),
    ],
)
def test_only_our_exceptions_are_raised(call, cause):
    with pytest.raises(kbp.KbpError, match=cause):
        call()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    documents = {
        "a": "Mara Quill was born in Halifax on 12 March 1971. Mara Quill is the daughter of Owen Quill.",
        "b": "Mara Quill was born in Glasgow on 2 June 1998.",
        "c": "Norvane Labs Inc. is a subsidiary of Tidewater Bank. Owen Quill is an architect.",
    }
    return corpus_of(tmp_path_factory.mktemp("corpus"), documents)


def test_namesakes_are_apart_and_each_has_an_entry_point(corpus):
    subjects = corpus.ask("mara  quill", "birthplace").subjects
    assert {s.entry.doc_id: [fact.filler for fact in s.statements] for s in subjects} == {
        "a": ["Halifax"],
        "b": ["Glasgow"],
    }
    for subject in subjects:
        run = corpus.answer([Query(id="Q", name=subject.name, slot="per:city_of_birth", entry=subject.entry)])
        assert [answer.filler for answer in run.answers] == [subject.statements[0].filler]


def test_the_corpus_gives_the_type(corpus):
    (person,), (company,) = (corpus.ask(name, "parents").statements for name in ("Mara Quill", "Norvane Labs"))
    assert (person.slot, company.slot) == ("per:parents", "org:parents")
    assert [fact.filler for fact in corpus.ask("Glasgow").statements] == ["Mara Quill"]


def test_two_hops(corpus):
    (parent,) = corpus.ask("Mara Quill", "parent", "job").statements
    assert list(map(str, parent.next)) == ["Owen Quill | per:title | architect"]


@pytest.mark.parametrize(
    ("name", "slot", "note"),
    [
        ("Owen Quil", None, "Did you mean 'Owen Quill'?"),
        ("Owne Quil", None, "Did you mean 'Owen Quill'?"),
        ("Tidewater Bank", "spouse", "was read as an organisation"),
        ("Owen Quill", "religion", "no sentence"),
        ("subsidiary", None, "not read as a name"),
    ],
)
def test_emptiness_has_a_reason(corpus, name, slot, note):
    reply = corpus.ask(name, slot)
    assert not reply.statements
    assert note in reply.notes[0]


def test_a_middle_name_can_be_left_out(tmp_path):
    reply = corpus_of(tmp_path, {"a": "Ines K. Varga was born in Portland."}).ask("Ines Varga", "born")
    assert reply.statements[0].filler == "Portland"
    assert "taken for 'Ines K. Varga'" in reply.notes[0]


def test_an_entity_is_not_shown_under_a_type_that_it_lacks(corpus):
    assert corpus.ask("Tidewater Bank", "spouse").subjects == []


@pytest.mark.parametrize(
    ("name", "slot", "filler"),
    [("Tidewater", "subsidiaries", "Norvane Labs Inc."), ("Quill, Owen", "job", "architect")],
)
def test_part_of_a_name_or_another_order_is_enough(corpus, name, slot, filler):
    reply = corpus.ask(name, slot)
    assert reply.statements[0].filler == filler and "It was taken for" in reply.notes[0]


def test_the_user_chooses_among_fuller_names(tmp_path):
    text = "Alder Design Group is based in Leeds. Alder Marine Corporation is based in Cork."
    reply = corpus_of(tmp_path, {"a": text}).ask("Alder", "org:city_of_headquarters")
    assert not reply.subjects and "'Alder Design Group' or 'Alder Marine Corporation'" in reply.notes[0]


def test_names_with_an_ampersand_or_dots_are_found(tmp_path):
    corpus = corpus_of(
        tmp_path, {"a": "Harker &amp; Sons Ltd is based in Leeds.", "b": "J.K. Marlow was born in Cork."}
    )
    assert str(corpus.ask("Harker & Sons").statements[0]) == "Harker & Sons Ltd | org:city_of_headquarters | Leeds"
    assert corpus.ask("J.K. Marlow", "born").statements[0].filler == "Cork"


def test_an_unknown_stage(corpus):
    with pytest.raises(kbp.KbpError, match="The stages are retrieve"):
        corpus.run_stage("lnk")


def test_every_public_name_exists():
    assert all(getattr(kbp, name) for name in dir(kbp))


def test_the_best_dropped_filler_is_named(tmp_path):
    reply = corpus_of(tmp_path, {"a": BORN}, min_confidence=1).ask("Ines Varga", "born")
    assert "Portland" in reply.notes[0] and "low confidence" in reply.notes[0]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (["Mara Quill", "spose"], "Did you mean 'spouse'"),
        (["Mara Quill", "title", "age"], "can have no"),
        (["?"], "not a name"),
    ],
)
def test_bad_questions(corpus, question, cause):
    with pytest.raises(kbp.KbpError, match=cause):
        corpus.ask(*question)
