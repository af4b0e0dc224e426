"""The commands of the 2011 system, end to end on plain sentences."""

import json
from itertools import product

import pytest
from typer.testing import CliRunner

from kbp.cli import app
from kbp.errors import KbpError

PEOPLE = [" ".join(name) for name in product(["John", "Peter", "David"], ["Smith", "Brown", "Miller", "Wilson"])]
CITIES = ["Paris", "Boston", "Chicago"] * 4


@pytest.fixture
def kbp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        cache = "" if command.startswith(("train", "temporal score")) else " --cache cache --workers 1"
        return CliRunner().invoke(app, command + cache, catch_exceptions=False).stdout

    return run


def corpus(path, *texts, date=""):
    path.write_text("\n".join(json.dumps({"id": f"d{i}", "text": text, "date": date}) for i, text in enumerate(texts)))


def ask(folder, slot):
    query = f'<query id="Q1"><name>Mary Jones</name><slot>{slot}</slot></query>'
    (folder / "q.xml").write_text(f"<query_set>{query}</query_set>")


def answers(folder):
    return [line.split("\t") for line in (folder / "kbp-out/submission.tsv").read_text().splitlines()]


def test_from_known_facts_to_tuned_votes(kbp, tmp_path):
    born = list(zip(PEOPLE, CITIES, strict=True))
    corpus(tmp_path / "c.jsonl", *(f"{name} was born in {city}. He visited London." for name, city in born))
    (tmp_path / "facts.csv").write_text("entity,field,value\n" + "".join(f"{n},birthplace,{c}\n" for n, c in born))
    (tmp_path / "map.csv").write_text("field,slot\nbirthplace,per:city_of_birth\n")
    distant = "distant --facts facts.csv --mapping map.csv --corpus c.jsonl --out t.json --dev d.json --json"
    assert json.loads(kbp(f"{distant} --negatives 0"))["negative"] == 0
    assert json.loads(kbp(f"{distant} --negatives 1")) == {
        "out": "t.json",
        "entities": 12,
        "positive": 12,
        "negative": 12,
    }
    kbp(
        "train --arch lr --one-vs-rest --folds 2 --at-least-one --train t.json --dev d.json --out m --optimizer adagrad"
    )

    corpus(tmp_path / "new.jsonl", "Mary Jones was born in Denver. She visited Madrid.")
    ask(tmp_path, "per:city_of_birth")
    key = {"query": "Q1", "slot0": "per:city_of_birth", "answers": [{"names": ["Denver"], "required": True}]}
    (tmp_path / "key.jsonl").write_text(json.dumps(key))
    system = "--queries q.xml --corpus new.jsonl --model m --no-patterns"
    assert (
        json.loads(kbp(f"tune {system} --key key.jsonl --inference sum --min-votes 1 --out t.toml --json"))["f1"] == 1
    )
    kbp(f"run {system} --config t.toml --support closest")
    assert [line[4] for line in answers(tmp_path)] == ["Denver"]
    with pytest.raises(KbpError, match="at least that many members, not 2"):
        kbp(f"run {system} --min-votes 3")


def test_an_extra_corpus_lends_evidence_and_is_never_cited(kbp, tmp_path):
    corpus(tmp_path / "c.jsonl", "Mary Jones spoke about Denver.")
    ask(tmp_path, "per:city_of_birth")
    run = "run --queries q.xml --corpus c.jsonl --no-lstm"
    kbp(run)
    assert answers(tmp_path) == []
    corpus(tmp_path / "web.jsonl", "Mary Jones was born in Denver.")
    kbp(f"{run} --extra-corpus web.jsonl")
    assert [(line[4], line[6]) for line in answers(tmp_path)] == [("Denver", "d0:23-28")]
    assert "Written" in kbp("stage infer --corpus c.jsonl --no-lstm --extra-corpus web.jsonl")
    corpus(tmp_path / "web.jsonl", "Mary Jones was born in Los Angeles.")
    kbp(f"{run} --extra-corpus web.jsonl")
    assert answers(tmp_path) == []


def test_temporal_learning_filling_and_scoring(kbp, tmp_path):
    corpus(tmp_path / "old.jsonl", *(f"{name} married Anna Clark in 1990." for name in PEOPLE[:2]))
    rows = "".join(f"{name},per:spouse,Anna Clark,1990\n" for name in PEOPLE[:2])
    (tmp_path / "facts.csv").write_text(f"entity,field,value,start\n{rows}")
    kbp("temporal learn --facts facts.csv --corpus old.jsonl --out cues.json")
    corpus(tmp_path / "c.jsonl", "It rained in 1985. Mary Jones married Paul Green in 2001.", date="2010-03-04")
    ask(tmp_path, "per:spouse")

    def filled(options):
        kbp(f"temporal fill --queries q.xml --corpus c.jsonl {options}")
        return [line.split("\t")[2:4] for line in (tmp_path / "temporal.tsv").read_text().splitlines()]

    assert filled("") == [["T2", "20011231"], ["T3", "20010101"]]
    assert filled("--cues cues.json") == [["T1", "20010101"], ["T2", "20011231"]]
    (tmp_path / "given.tsv").write_text("Q1\tper:spouse\tV\t-\tkey\td0\tPaul Green\n")
    assert filled("--fillers given.tsv --dates document") == [["T2", "20100304"], ["T3", "20100304"]]
    score = json.loads(kbp("temporal score --submission temporal.tsv --key given.tsv --json"))
    assert score["f1"] == pytest.approx(0.5, abs=0.001)
    (tmp_path / "given.tsv").write_text("Q1\tper:spouse\tV\t-\tkey\tlost\tPaul Green\n")
    with pytest.raises(KbpError, match="'lost', which the corpus lacks"):
        filled("--fillers given.tsv")
