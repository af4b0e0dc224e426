import pytest

from kbp.classifiers.vectors import read_vectors
from kbp.errors import InputError


def test_skips_headers_blank_lines_and_words_with_spaces(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_bytes("3 2\r\nmet 1 2 \r\n\r\n. . . 5 6\r\n. 3 4\r\nother 7 8\r\n".encode("utf-8-sig"))
    vectors = read_vectors(path, {"met", ".", "3"})
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"met": [1, 2], ".": [3, 4]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a 1 2\nmet 1\n", "line 2: expected a word and 2"),
        (b"a 1 2\nmet 1 x\n", "line 2: expected"),
        (b"a 1 2\nmet 1 nan\n", "line 2: expected"),
        (b"a 1 2\nmet 1 2 3\n", "line 2: expected"),
        (b"a 1 2\n", "no word of the training data"),
        (b"PK\x03\x04\xff", "unpacked"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, cause):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / "vectors.txt", {"met"})
