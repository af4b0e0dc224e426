import sys
from types import SimpleNamespace

import pytest

from kbp.cli import main


@pytest.fixture
def kbp(monkeypatch, capsys):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kbp", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def file(tmp_path):
    """Write text to a file, with its line ends as given."""

    def write(text, name="file"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write
