import json
import shutil

import pytest

from kbp.errors import InputError
from kbp.pipeline.runner.stage_files import stage_file
from kbp.pipeline.runner.stages import STAGES
from tests.runner.world import QUESTIONS


def test_the_stages_one_by_one_write_the_files_of_a_run(world, kbp):
    world.ask([*QUESTIONS, ("Lagos", "okafor", "org:website", None), ("Nobody", "nowhere", "per:age", None)])
    expected = {name: data for name, data in world.afresh().items() if name.startswith("stages")}
    for hop in (0, 1):
        for stage in STAGES:
            start = ["--queries", world.queries] * ((hop, stage) == (0, "retrieve"))
            status, output, errors = kbp("stage", stage, *world.arguments("--hop", hop, "--json", *start))
            assert (status, json.loads(output), errors) == (0, {"out": str(stage_file(world.out, hop, stage))}, "")
    assert world.outputs() == expected


def edit(world, stage, change):
    path = stage_file(world.out, 0, stage)
    lines = path.read_bytes().splitlines()
    record = json.loads(lines[2])
    changed = change(record)
    lines[2] = changed if isinstance(changed, bytes) else json.dumps(record | changed).encode()
    path.write_bytes(b"\n".join(lines))


@pytest.mark.parametrize(
    ("stage", "change", "message"),
    [
        ("queries", lambda r: b'{"id": "cut', "Invalid JSON"),
        ("queries", lambda r: b"\xff", "Invalid JSON"),
        ("queries", lambda r: {"slot": "per:spose"}, "unknown slot 'per:spose'"),
        ("retrieve", lambda r: {"total": "many"}, "total: Input should be a valid integer"),
        ("retrieve", lambda r: {"passages": [["gone:0", 1]]}, "the corpus has no passage 'gone:0'"),
        ("retrieve", lambda r: {"anchor": ["quill:0", 99]}, "has no chain 99"),
        ("annotate", lambda r: {"tags": []}, "differ in length"),
        ("annotate", lambda r: {"ends": [999] * len(r["ends"])}, "outside the passage"),
        ("annotate", lambda r: {"mentions": [r["mentions"][0] | {"last": 99}]}, "no such tokens"),
        ("annotate", lambda r: {"sentences": []}, "no sentence 0"),
        ("link", lambda r: {"chains": [["gone:0", 0]]}, "no passage 'gone:0'"),
        ("link", lambda r: {"colour": "red"}, "colour: Extra inputs"),
        ("candidates", lambda r: {"filler": -1}, "has no mention -1"),
        ("candidates", lambda r: {"relations": ["likes"]}, "no relation 'likes'"),
        ("extract", lambda r: {"sentence": r["sentence"] | {"text": "?"}}, "do not fit the text"),
        ("extract", lambda r: {"relation": "likes"}, "no slot has the relation 'likes'"),
        ("extract", lambda r: {"confidence": 7}, "not between 0 and 1"),
        ("infer", lambda r: {"evidence": []}, "no evidence"),
    ],
)
def test_a_bad_record_is_reported_by_file_and_line(world, stage, change, message):
    world.run()
    edit(world, stage, change)
    with pytest.raises(InputError, match=f"hop0-{stage}.jsonl, line 3: .*{message}"):
        world.corpus.run_stage("expand", world.out)


def test_another_format_and_a_missing_file_are_named(world):
    world.run()
    stage_file(world.out, 0, "link").write_text('{"format": 0, "stage": "link"}\n')
    with pytest.raises(InputError, match=r"hop0-link.jsonl, line 1: the first line must be"):
        world.corpus.run_stage("candidates", world.out)
    shutil.rmtree(world.out)
    with pytest.raises(InputError, match=r"hop0-queries.jsonl: No such file.*--queries"):
        world.corpus.run_stage("retrieve", world.out)


def test_files_saved_by_an_editor_give_the_same_result(world):
    world.run()
    expected = world.outputs()["stages/hop0-infer.jsonl"]
    for path in (world.out / "stages").iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert world.corpus.run_stage("infer", world.out).read_bytes() == expected
