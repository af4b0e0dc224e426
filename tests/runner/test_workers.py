import os
import pty
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import dask
import psutil
import pytest
from distributed import Client, LocalCluster

from kbp.errors import KbpError
from kbp.pipeline.runner import workers
from tests.runner.world import World


class Extractor:
    """Finds nothing, and does `action` on meeting the document `halden`."""

    version = "test"

    def __init__(self, action):
        self.action = action

    def predict(self, doc, candidates):
        if doc.passage.doc_id == "halden":
            self.action()
        return []


def test_local_workers_give_the_same_bytes_and_report_the_same_failures(world):
    world.crowd(30).run(workers=2)
    assert world.outputs() == world.afresh()
    assert list(world.open(workers=2).extract()) == list(world.open(cache=world.folder / "other").extract())
    world.run(workers=2, extractors=[Extractor(lambda: 1 / 0)])
    assert list(map(str, world.corpus.failures)) == ["document halden: Extracting: ZeroDivisionError: division by zero"]


def test_a_killed_local_worker_is_a_clear_error(world):
    with pytest.raises(KbpError, match="a worker was killed"):
        world.run(workers=2, extractors=[Extractor(lambda: os.kill(os.getpid(), signal.SIGKILL))])


def test_an_extractor_that_cannot_travel_is_a_clear_error(world):
    with pytest.raises(KbpError, match="cannot be sent to workers"):
        world.run(workers=2, extractors=[Extractor(threading.Lock())])


def test_a_terminal_shows_the_time_left_and_workers_end_with_a_killed_run(world):
    terminal, its_end = pty.openpty()
    process = world.crowd(600).start(
        "--workers", 2, "--max-passages", 600, stderr=its_end, env=os.environ | {"TERM": "xterm"}
    )
    os.close(its_end)
    shown = ""
    while not re.search(r"Annotating[^\r]*\d+/60\d[^\r]*\d:\d\d:\d\d[^\r]*left", shown):
        shown += os.read(terminal, 1 << 16).decode(errors="ignore")
    children = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=30)  # Ends only once no worker holds the pipe.
    os.close(terminal)
    assert "Indexing" in shown
    assert len(children) >= 2


def test_nothing_shows_without_a_terminal(world, kbp, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    status, output, errors = kbp("run", *world.arguments("--queries", world.queries, "--json"))
    assert (status, output.count("\n"), errors) == (0, 1, "")


@pytest.fixture(scope="module")
def cluster():
    """A scheduler and two worker processes, on loopback."""
    with LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}
    ) as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, "--nthreads", "1"]
        options = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes = [subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with Client(local, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=60)
            yield local, processes
        finally:
            for process in processes:
                process.kill()
                process.wait()


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(tmp_path, cluster):
    local, processes = cluster
    world = World(tmp_path).crowd(190)

    def kill_a_busy_worker(task, done, total):
        if 20 < done < (total or 0) and task == "Annotating":
            processes[0].kill()

    world.run(scheduler=local.scheduler_address, progress=kill_a_busy_worker, max_passages=200)
    assert processes[0].poll() == -signal.SIGKILL
    assert len(local.scheduler.workers) == 1
    assert world.outputs() == world.afresh(max_passages=200)


def test_a_worker_with_another_version_is_refused(world, cluster, monkeypatch):
    monkeypatch.setattr(workers, "shipped_versions", lambda: {"annotation": "older"})
    with pytest.raises(KbpError, match="another version of kbp"):
        world.run(scheduler=cluster[0].scheduler_address)


def test_a_lost_scheduler_is_a_clear_error(world, cluster):
    local, _ = cluster
    address = local.scheduler_address

    def stop_the_scheduler(task, done, total):
        if 20 < done < (total or 0) and task == "Annotating":
            with suppress(RuntimeError):
                local.close()

    with dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
        with pytest.raises(KbpError, match="lost the Dask scheduler"):
            world.crowd(600).run(scheduler=address, progress=stop_the_scheduler, max_passages=600)
        with pytest.raises(KbpError, match="cannot reach the Dask scheduler"):
            world.run(scheduler=address, max_passages=600)
