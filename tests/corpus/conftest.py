import pytest

from kbp.corpus import read_corpus


@pytest.fixture
def write(tmp_path):
    """Write text, as UTF-8 and with its line ends as they are, or bytes, to a file in the corpus folder."""

    def write(name, content):
        path = tmp_path / "corpus" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """The documents of one file."""
    return lambda name, content, **options: list(read_corpus([write(name, content)], **options))
