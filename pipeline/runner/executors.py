"""Local processes and Dask clusters, behind the standard library's interface."""

import gc
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager

from loky import get_reusable_executor

from kbp.errors import KbpError

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# Bounded caches grow by more than the 300 MB at which loky would restart a worker, with a warning.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1.2e9"}
_RESUME = "run again to resume"


def relax_collector() -> None:
    """Records hold no cycles, and with the default thresholds the collector would keep walking over them."""
    gc.set_threshold(200_000, 50, 100)


def _start_worker(parent: int) -> None:
    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    relax_collector()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=die_with_parent, daemon=True).start()


@contextmanager
def local_processes(count: int) -> Iterator[tuple[Executor, int]]:
    """An executor and its width. The processes stay for the next call, with their models loaded."""
    executor = get_reusable_executor(
        count, timeout=120, env=_ENVIRONMENT, initializer=_start_worker, initargs=(os.getpid(),)
    )
    try:
        yield executor, count
    except BrokenExecutor as error:
        raise KbpError(f"a worker was killed, perhaps for lack of memory; {_RESUME}") from error


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The scheduler gives a lost worker's jobs to the others, and holds jobs until there is a worker."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise KbpError("--scheduler needs Dask: install kbp with its `cluster` extra") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KbpError(f"cannot reach the Dask scheduler at {address}: {error}") from error
    with client:
        try:
            yield client.get_executor(pure=False), max(8, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise KbpError(
                f"several workers died on the same passages, perhaps for lack of memory; {_RESUME}"
            ) from error
        except (CancelledError, OSError) as error:
            raise KbpError(f"lost the Dask scheduler at {address}; {_RESUME}") from error
