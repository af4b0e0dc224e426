import json
import os
import subprocess
import sys

import pytest

from kbp.cli.display import Screen
from kbp.statements import Evidence
from tests.product import EXAMPLES, kbp
from tests.tac.examples import DATA

KNOWLEDGE = ["--knowledge", EXAMPLES / "knowledge.txt"]
QUERIES = ["--queries", EXAMPLES / "queries.xml"]
KEY = ["--key", EXAMPLES / "key.jsonl"]


@pytest.fixture(scope="module")
def reading(tmp_path_factory):
    return ["--corpus", EXAMPLES / "docs", "--cache", tmp_path_factory.mktemp("cache"), "--no-lstm", *KNOWLEDGE]


@pytest.fixture(scope="module")
def out(tmp_path_factory, reading):
    folder = tmp_path_factory.mktemp("out")
    assert kbp("run", *QUERIES, *KEY, *reading, "--out", folder).status == 0
    return folder


def test_ask_as_json(reading):
    (subject,) = json.loads(kbp("ask", "Norvane Labs", "acquired", "headquarters", *reading, "--json").out)["subjects"]
    assert subject["entry"]["doc_id"] == "norvane"
    assert subject["statements"][0]["next"][0]["filler"] == "Denver"


def test_a_typo_is_refused_before_the_corpus_is_opened():
    status, _, errors = kbp("ask", "Mara Quill", "employr", "--corpus", "absent")
    assert status == 2
    assert "Did you mean 'employer'?" in errors


def test_an_unknown_device_is_refused_with_the_valid_ones():
    status, _, errors = kbp("ask", "Mara Quill", "employer", "--corpus", "absent", "--device", "foo")
    assert status == 2
    assert "--device: unknown device 'foo'; use cpu or cuda" in errors


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_documents_cannot_drive_the_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", terminal)
    Screen().evidence(0, Evidence("d\x1b[2J", "Ann [red]wed\x1b]0;x\x07\x9b :smile: Bo", 10, (10, 13), (37, 39)))
    printed = capsys.readouterr().out
    assert "[red]wed" in printed and ":smile:" in printed
    assert not any(sequence in printed for sequence in ("\x1b[2J", "\x1b]", "\x07", "\x9b"))


def test_slots_lists_the_users_own():
    rows = json.loads(kbp("slots", "--config", EXAMPLES / "settings.toml", "--json").out)
    assert (rows[-1]["name"], rows[-1]["definition"]) == ("org:acquired", "A company that it bought.")


def test_evidence_is_shown_without_markup_and_with_its_inference(capsys):
    Screen().evidence(0, Evidence("d", "Zo&euml; led A&amp;B    , once.", 0, (0, 8), (13, 20), rule="a rule"))
    assert capsys.readouterr().out == "d: [Zoë] led {A&B}, once.  (inferred: a rule)\n"


def test_a_narrow_encoding_does_not_stop_the_output(tmp_path):
    (tmp_path / "k.txt").write_text("slot per:pet list MISC: Żółw", "utf-8")
    command = [sys.executable, "-c", "from kbp.cli import main; main()", "slots", "pet", "--knowledge", "k.txt"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"???w" in subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout


def test_ask_shortens_dates_and_asks_the_second_slot_only_where_it_fits(reading):
    printed = kbp("ask", "Norvane Labs", "", "religion", *reading).out
    assert "org:date_founded  1994  " in printed
    assert printed.count("no religion found") == printed.count("  Ines Varga  ") > 0


def test_an_unquoted_name_gets_a_hint():
    assert "needs quotes" in kbp("ask", "Mara", "Quill", "--corpus", "absent").err


def test_version():
    assert kbp("--version").out.startswith("kbp 0.")


@pytest.mark.parametrize(
    ("word", "names"), [("titles", ["per:title"]), ("founders", ["org:founded_by"]), ("ceo", ["org:ceo"])]
)
def test_slot_names(tmp_path, word, names):
    (tmp_path / "k.txt").write_text("slot org:ceo single PERSON")
    rows = json.loads(kbp("slots", word, "--knowledge", tmp_path / "k.txt", "--json").out)
    assert [row["name"] for row in rows] == names


def test_the_slots_of_one_type():
    assert {row["name"][:4] for row in json.loads(kbp("slots", "gpe", "--json").out)} == {"gpe:"}


def test_slot_names_complete(monkeypatch):
    for name, value in {"_KBP_COMPLETE": "complete_bash", "COMP_WORDS": "kbp ask Ann spo", "COMP_CWORD": "3"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("__main__.__package__", None, raising=False)
    assert kbp().out.split() == ["spouse"]


def test_a_users_slot_is_scored_and_validated(out):
    submission = ["--submission", out / "submission.tsv"]
    assert (
        json.loads(kbp("score", *submission, *KEY, *KNOWLEDGE, "--by-slot", "--json").out)["by_slot"]["org:acquired"][
            "right"
        ]
        == 1
    )
    assert kbp("validate", *submission, *QUERIES, *KNOWLEDGE).status == 0
    assert "unknown slot 'org:acquired'" in kbp("score", *submission, *KEY).err


def test_a_users_slot_is_extracted(reading, tmp_path):
    kbp("extract", *reading, "--out", tmp_path / "mentions.jsonl")
    assert '"slot":"org:acquired"' in (tmp_path / "mentions.jsonl").read_text("utf-8")


def test_explain_follows_both_hops(out):
    (trace,) = json.loads(kbp("explain", "Q1", "--out", out, "--json").out)
    assert trace["namesakes"] == [["Mara Quill", "sport-0412"]]
    assert "married" in trace["candidates"][0]["evidence"]["pattern"]
    assert {pair["relation"] for pair in trace["candidates"]} == {"spouse"}
    assert [child["verdict"] for child in trace["next"]] == ["Answered: architect."]
    assert kbp("explain", "norvane labs", "--out", out).out.count("(hop 0") == 2
    assert "Did you mean 'Mara Quill'?" in kbp("explain", "Mara Quil", "--out", out).err


def test_explain_gives_the_reason_for_a_drop(reading, tmp_path):
    kbp("run", *QUERIES, *reading, "--out", tmp_path, "--min-confidence", "1")
    assert "Glasgow  dropped, low confidence" in kbp("explain", "Q2", "--out", tmp_path).out


def test_a_built_knowledge_base_gives_the_same_answers(reading, out, tmp_path):
    assert json.loads(kbp("build", *reading, "--out", tmp_path, "--json").out)["facts"] > 10
    assert kbp("run", *QUERIES, "--kb", tmp_path, *KNOWLEDGE, "--out", tmp_path).status == 0
    direct, built = (
        {
            (cells[1], cells[4])
            for line in (folder / "submission.tsv").read_text("utf-8").splitlines()
            for cells in [line.split("\t")]
        }
        for folder in (out, tmp_path)
    )
    assert ("org:acquired", "Brightwell Systems Inc.") in built == direct


def test_nists_knowledge_base_gives_its_submission(tmp_path):
    kbp("run", "--queries", DATA / "kb/queries.xml", "--kb", DATA / "kb/kb.tsv", "--out", tmp_path)
    expected = (DATA / "kb/expected_submission.tsv").read_text().splitlines()
    assert sorted((tmp_path / "submission.tsv").read_text().splitlines()) == expected
    assert "either --corpus or --kb" in kbp("run", "--queries", DATA / "kb/queries.xml").err


def test_a_run_from_a_knowledge_base_replaces_an_earlier_runs_record(reading, tmp_path):
    kbp("run", *QUERIES, *reading, "--out", tmp_path)
    record = json.loads((tmp_path / "run.json").read_text())
    assert record["queries"].endswith("queries.xml") and {"settings", "versions", "total_seconds"} <= record.keys()
    kbp("run", "--queries", DATA / "kb/queries.xml", "--kb", DATA / "kb", "--out", tmp_path, "--min-confidence", "0.85")
    assert json.loads((tmp_path / "run.json").read_text())["kb"]["run_id"] == "toy1"
    assert [line.split("\t")[1] for line in (tmp_path / "submission.tsv").read_text().splitlines()] == ["per:children"]
    assert "no stages to follow" in kbp("explain", "Q1", "--out", tmp_path).err
