import os
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from kbp.errors import KbpError
from kbp.files import write_whole
from tests.runner.world import FILLERS, fillers


def test_a_run_killed_at_any_moment_resumes_to_the_same_bytes_with_no_leftovers(tmp_path):
    command = [sys.executable, "-m", "tests.runner.killed", tmp_path]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) > 15


def test_a_resumed_run_does_only_the_rest(world):
    def interrupt(task, done, total):
        if task == "Annotating" and done > 20:
            raise KeyboardInterrupt

    world.crowd(30)
    with pytest.raises(KeyboardInterrupt):
        world.run(progress=interrupt)
    assert world.outputs() == {}
    assert fillers(world.run()) == FILLERS
    assert 0 < world.work["Annotating"] < 10


@contextmanager
def files_limited_to(size):
    """The system then refuses writes partway, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("size", "message"), [(100, "cannot write the index"), (40_000, "cannot use the cache")])
def test_a_full_disk_under_the_cache_is_a_clear_error(world, size, message):
    with pytest.raises(KbpError, match=f"{message}.*is the disk full"), files_limited_to(size):
        world.run()
    world.run()
    assert world.outputs() == world.afresh()


def test_a_full_disk_under_the_outputs_leaves_the_old_ones(world):
    world.run()
    before = world.outputs()
    with pytest.raises(KbpError, match=r"cannot write .*hop0-annotate.jsonl: File too large"), files_limited_to(2000):
        world.corpus.run(world.queries, world.out)
    assert world.outputs() == before


def test_two_runs_share_a_cache_whatever_their_hash_seeds_and_workers(world):
    expected = world.crowd(30).afresh()
    runs = {}
    for seed in ("1", "2"):
        world.out = world.folder / seed
        runs[world.out] = world.start("--workers", seed, env=os.environ | {"PYTHONHASHSEED": seed})
    for world.out, process in runs.items():
        assert (process.communicate()[1], process.returncode) == ("", 0)
        assert world.outputs() == expected


@pytest.mark.parametrize("pattern", ["work-*.sqlite", "index-*/*/manifest", "index-*/*/postings/meta.json"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"junk" * 2000])
def test_a_cache_that_cannot_be_opened_is_made_again(world, pattern, damage):
    world.run()
    expected = world.outputs()
    world.corpus.library.cache._database.close()
    [path] = world.cache.glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    world.run()
    assert world.outputs() == expected


@pytest.mark.parametrize("damage", ["UPDATE work SET value = substr(value, 1, 9)", "DELETE FROM work WHERE rowid = 1"])
def test_damage_found_midway_empties_the_cache(world, damage):
    world.run()
    expected = world.outputs()
    with closing(sqlite3.connect(next(world.cache.glob("work-*.sqlite")))) as database, database:
        database.execute(damage)
    with pytest.raises(KbpError, match="was damaged, and has been emptied; run again"):
        world.run()
    world.run()
    assert world.outputs() == expected


def test_only_the_partial_files_of_dead_writers_are_swept(tmp_path):
    dead = subprocess.Popen(["sleep", "60"])
    dead.send_signal(signal.SIGKILL)
    dead.wait()
    for pid in (dead.pid, os.getppid()):
        (tmp_path / f".a[1].txt.{pid}.partial").touch()
    with write_whole(tmp_path / "a[1].txt") as file:
        file.write("new")
    assert {path.name for path in tmp_path.iterdir()} == {"a[1].txt", f".a[1].txt.{os.getppid()}.partial"}


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:  # noqa: PTH123
        for name in ("link", "pipe"):
            with write_whole(tmp_path / name) as file:
                file.write(name)
        assert (pipe.read(), (tmp_path / "file").read_text()) == ("pipe", "link")
