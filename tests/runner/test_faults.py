import json
import shutil
from unittest.mock import Mock

import pytest

from kbp.corpus.postings import Postings
from kbp.errors import KbpError
from kbp.models import runtime
from kbp.pipeline import retrieve
from kbp.pipeline.runner import reader, stages
from tests.runner.world import DOCUMENTS, FILLERS, fillers


def sabotage(monkeypatch, module, name, passage_ids):
    """Make a stage fail whenever it is given the document `halden`."""
    real = getattr(module, name)

    def failing(*arguments, **options):
        if "halden:0" in passage_ids(*arguments):
            raise IndexError("out of\nrange")
        return real(*arguments, **options)

    monkeypatch.setattr(module, name, failing)


@pytest.mark.parametrize(
    ("task", "module", "name", "passage_ids"),
    [
        ("Annotating", reader, "annotate", lambda passage, *_: [passage.id]),
        ("Linking", stages, "link", lambda hits, docs, *_: docs),
        ("Pairing mentions", stages, "find_candidates", lambda doc, *_: [doc.passage.id]),
        ("Extracting", reader, "extract", lambda doc, *_: [doc.passage.id]),
        ("Inferring", stages, "infer", lambda entities, mentions, *_: [m.passage_id for m in mentions]),
    ],
)
def test_a_failing_document_is_reported_and_the_run_goes_on(world, kbp, monkeypatch, task, module, name, passage_ids):
    with monkeypatch.context() as patch:
        sabotage(patch, module, name, passage_ids)
        status, _, errors = kbp("run", *world.arguments("--queries", world.queries))
    failure = f"document halden: {task}: IndexError: out of range"
    assert (status, errors.count(failure)) == (1, 1)
    assert json.loads((world.out / "run.json").read_text())["failures"] == [failure]
    assert failure in (world.out / "report.html").read_text("utf-8")
    lines = (world.out / "submission.tsv").read_text("utf-8").splitlines()
    assert [line.split("\t")[4] for line in lines] == [filler for filler in FILLERS if filler != "Bergen"]
    assert fillers(world.run()) == FILLERS  # A failure is never cached.


def test_extract_goes_on_too(world, kbp, monkeypatch):
    sabotage(monkeypatch, reader, "annotate", lambda passage, *_: [passage.id])
    status, _, errors = kbp("extract", *world.arguments())
    assert status == 1
    assert "document halden" in errors
    assert {json.loads(line)["doc_id"] for line in world.out.read_bytes().splitlines()} == {"quill", "brandt", "okafor"}


def test_an_entry_point_that_fails_on_its_second_reading_is_sought_by_name(world, monkeypatch):
    world.ask([("Lagos", "okafor", "org:website", None), ("Mara Quill", "quill", "per:spouse", None)])
    sabotage(monkeypatch, reader, "annotate", lambda passage, *_: ["halden:0"] * bool(passage.given))
    assert fillers(world.run()) == ["José Brandt"]
    assert [failure.path for failure in world.corpus.failures] == ["document okafor"]


@pytest.mark.parametrize(
    ("name", "content"), [("tagger.int8.onnx", None), ("relations.onnx", None), ("tagger.int8.onnx", b"?")]
)
def test_a_missing_or_damaged_model_is_one_error(world, kbp, monkeypatch, name, content):
    models = shutil.copytree(runtime.MODELS, world.folder / "models", ignore=shutil.ignore_patterns(name, "words*"))
    if content:
        (models / name).write_bytes(content)
    monkeypatch.setattr(runtime, "MODELS", models)
    monkeypatch.setattr(runtime, "_session", runtime._session.__wrapped__)
    status, _, errors = kbp("run", *world.arguments("--queries", world.queries))
    assert (status, errors.count("\n")) == (2, 1)
    assert name in errors
    assert world.outputs() == {}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda w: (w.docs / "quill.md").write_text("Again."), "duplicate document id 'quill'"),
        (lambda w: [path.unlink() for path in w.docs.iterdir()], "no documents in"),
        (lambda w: shutil.rmtree(w.docs), "docs: No such file"),
        (lambda w: w.queries.unlink(), "q.xml: No such file"),
        (lambda w: w.ask([("Mara Quill", "quill", "per:spose", None)]), "Did you mean 'per:spouse'?"),
        (lambda w: w.out.write_text(""), "cannot write"),
        (lambda w: w.cache.write_text(""), "cache"),
    ],
)
def test_a_mistake_gets_one_message(world, kbp, spoil, message):
    spoil(world)
    status, output, errors = kbp("run", *world.arguments("--queries", world.queries))
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_an_unwritable_folder_is_refused_before_the_work(world):
    world.out.write_text("")
    with pytest.raises(KbpError, match="cannot write"):
        world.run()
    assert world.work == {}


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--key", "{", "line 1"),
        ("--key", '{"query": "other", "slot0": "per:age", "answers": []}', "no query 'Q_0' that asks per:spouse"),
        ("--assessments", "a\tb", "line 1"),
        ("--assessments", "1\tother:per:age\td:0-1\t3\td:0-1\tW\tW\t0", "none of the assessments"),
    ],
)
def test_a_bad_key_is_refused_before_the_work(world, kbp, option, content, message):
    (path := world.folder / "truth").write_text(content)
    status, _, errors = kbp("run", *world.arguments("--queries", world.queries, option, path))
    assert (status, world.cache.exists()) == (2, False)
    assert message in errors
    with pytest.raises(KbpError, match=message):
        world.open().run(world.queries, world.out, **{option.strip("-"): path})
    assert world.work == {}


def test_a_long_document_is_gone_through_once_however_many_queries_enter_by_it(world, monkeypatch):
    world.write("quill", DOCUMENTS["quill"] + "".join(f"\n\nIt rained on day {day}." for day in range(2000)))
    world.ask([("Mara Quill", "quill", "per:spouse", None)] * 30)
    load, fold = Mock(side_effect=Postings.passage), Mock(side_effect=retrieve.fold_text)
    monkeypatch.setattr(Postings, "passage", lambda self, key: load(self, key))
    monkeypatch.setattr(retrieve, "fold_text", fold)
    assert fillers(world.run()) == ["José Brandt"] * 30
    assert load.call_count < 30 and fold.call_count < 30
