import sys

import pytest

from kbp.cli import main
from tests.runner.world import World


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def kbp(monkeypatch, capsys):
    """Run the command in this process, and return its status, its output and its errors."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["kbp", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return call
