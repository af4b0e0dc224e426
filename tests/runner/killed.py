"""Run as a program: kill a run at one moment after another, resume it, and check what it wrote."""

import os
import signal
import sys
from itertools import count
from pathlib import Path

from kbp.cache import Cache
from kbp.pipeline.runner.reader import make_reader
from kbp.settings import Settings
from tests.runner.world import World


def run_until(world, last):
    """Whether the run, in a child process, was killed: at its `last` step of progress, storing or renaming."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return bool(status)
    steps = count(1)

    def step(function):
        def stepping(*arguments):
            if next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments)

        return stepping

    Path.replace, Cache.store = step(Path.replace), step(Cache.store)
    world.run(progress=step(lambda *_: None))
    os._exit(0)


def main(folder):
    make_reader(Settings(), None, None).rehearse()  # So that no child has to load the models.
    run_until(whole := World(folder / "whole"), None)
    expected = whole.outputs()
    for kills, last in enumerate(count(2, 3)):
        if not run_until(world := World(folder / str(last)), last):
            print(kills)
            return
        assert all(expected[name] == data for name, data in world.outputs().items() if not name.endswith(".partial"))
        run_until(world, None)
        assert world.outputs() == expected, last


if __name__ == "__main__":
    main(Path(sys.argv[1]))
