import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from kbp import cache
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.extract.lstm import LstmExtractor
from tests.runner.world import DOCUMENTS, FILLERS, fillers


@pytest.fixture
def warm(world):
    assert fillers(world.run()) == FILLERS
    assert world.work["Annotating"] == len(DOCUMENTS)
    return world


def rerun(world, **options):
    """The work done, once the result is known to be that of an empty cache."""
    run = world.run(**options)
    assert world.outputs() == world.afresh(**options)
    return run, world.work


def test_a_warm_run_runs_no_stage(warm):
    run, work = rerun(warm)
    assert (work, run.seconds) == ({}, {})


def test_an_edited_document_alone_is_read_again(warm):
    warm.write("halden", DOCUMENTS["halden"].replace("Bergen", "Madrid"))
    run, work = rerun(warm)
    assert fillers(run)[1] == "Madrid"
    assert work["Annotating"] == 1
    assert work["Extracting"] == 1


def test_an_added_document_alone_is_read(warm):
    warm.write("more", "Peter Okafor is married to Laura Finch.")
    run, work = rerun(warm)
    assert "Laura Finch" in fillers(run)
    assert work["Annotating"] == 1


def test_a_removed_document_takes_its_answers(warm):
    (warm.docs / "brandt.txt").unlink()
    run, work = rerun(warm)
    assert "Lisbon" not in fillers(run)
    assert work == {}


def test_an_edited_pattern_keeps_the_annotations(warm):
    for lines in ("", "[per:spouse]\nSUBJ adores FILL"):
        (path := warm.folder / "mine.txt").write_text(lines)
        assert rerun(warm, knowledge=[path])[1].keys() == {"Extracting"}
        list(warm.corpus.extract())
        assert "Annotating" not in warm.work


def test_a_word_list_changes_the_annotations(warm):
    (path := warm.folder / "mine.txt").write_text("words ORGANIZATION: Bergen")
    assert "Bergen" not in fillers(rerun(warm, knowledge=[path])[0])


@pytest.mark.parametrize(
    ("options", "tasks"),
    [
        ({"min_confidence": 0.49}, set()),
        ({"constraints": False}, set()),
        ({"max_passages": 50}, set()),
        ({"workers": 3}, set()),
        ({"lstm": False}, {"Extracting"}),
        ({"extractors": [replace(LstmExtractor(), version="2")]}, {"Extracting"}),
        ({"coreference": False}, {"Annotating", "Extracting"}),
        ({"annotator": replace(CompactAnnotator(), version="2")}, {"Annotating", "Extracting"}),
    ],
)
def test_a_setting_or_a_model_repeats_just_what_depends_on_it(warm, options, tasks):
    warm.run(**options)
    assert warm.work.keys() == tasks
    assert warm.outputs() == warm.afresh(**options | {"workers": 1})


@pytest.mark.parametrize(("name", "tasks"), [("relations", {"Extracting"}), ("tagger", {"Annotating", "Extracting"})])
def test_changed_weights_repeat_just_what_depends_on_them(world, monkeypatch, request, name, tasks):
    request.addfinalizer(cache.shipped_versions.cache_clear)
    monkeypatch.setattr(cache, "MODELS", world.folder)
    for weights in ("old", "new"):
        (world.folder / f"{name}.onnx").write_text(weights)
        cache.shipped_versions.cache_clear()
        world.run()
    assert world.work.keys() == tasks


def test_the_key_of_an_annotation_covers_all_the_code_that_makes_it():
    program = (
        "import sys, kbp; old = set(sys.modules);"
        "import kbp.pipeline.annotate.compact as c, kbp.pipeline.annotate as a, kbp.records as r;"
        "a.annotate(r.Passage(doc_id='d', text='Ann Lee left. She ran.'), c.CompactAnnotator());"
        "print(*(m.__file__ for name, m in sys.modules.items() if name[:4] == 'kbp.' and name not in old), sep='\\n')"
    )
    used = set(map(Path, subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()))
    assert {path.name for path in used - cache.annotation_files()} <= {"__init__.py"}
