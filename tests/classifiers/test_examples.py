import gzip
import json

import pytest

from kbp.classifiers.examples import read_examples
from kbp.errors import InputError
from tests.classifiers.rows import row, write


@pytest.mark.parametrize("name", ["rows.json", "rows.json.gz"])
def test_reads_plain_and_gzipped_files_with_a_byte_order_mark(tmp_path, name):
    content = json.dumps([row(id=7)], indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    [example] = read_examples(tmp_path / name)
    assert (example.id, example.subject, example.filler) == ("7", range(1), range(2, 3))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"obj_end": 4}, "no span of 4 tokens"),
        ({"subj_start": -1}, "no span"),
        ({"obj_end": 1}, "no span"),
        ({"stanford_pos": ["NNP"]}, "stanford_pos has 1 items for 4 tokens"),
        ({"stanford_head": [2, 0, 2, 9]}, "from 0 to 4"),
        ({"stanford_deprel": None}, "needs both"),
        ({"token": "Ana married Bo"}, "token: "),
        ({"token": ["a"] * 1001}, "at most 1000"),
        ({"relation": None}, "relation: "),
    ],
)
def test_a_bad_row_is_named_by_file_and_id(tmp_path, changes, cause):
    with pytest.raises(InputError, match=rf"rows.json: row 2 \(id 'bad'\): .*{cause}"):
        read_examples(write(tmp_path / "rows.json", [row(), row(id="bad", **changes)]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "{}\n{}", "line 2: not one JSON list"),
        ("a.json", "[]", "at least one row"),
        ("a.json", "[3]", "row 1 is not a JSON object"),
        ("a.json.gz", "[]", "Not a gzipped file"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_examples(tmp_path / name)
