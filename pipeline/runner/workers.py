"""Running the reader's jobs in this process, in local ones or on a Dask cluster, and caching what they return."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

import cloudpickle
from loky import cpu_count, get_reusable_executor

from kbp.cache import Cache, pack
from kbp.errors import KbpError
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.runner.reader import Reader
from kbp.records import Record

Progress = Callable[[str, int, int | None], None]  # A task's name, how much of it is done, and of how much.
Work = Callable[..., Record]  # A method of Reader.

_CHUNK = 24  # Jobs sent to a worker at once.
_WORTH_STARTING = 150  # Fewer jobs than this take less time here than starting the workers does.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_readers: dict[str, Reader] = {}  # In a worker: the reader in use, with its models loaded.


@dataclass(frozen=True)
class Job:
    key: bytes
    passage_id: str
    arguments: Callable[[], tuple[Any, ...]]  # Fetched only if the job has to be done.


def _do(reader: Reader, work: Work, chunk: list[tuple[Any, ...]]) -> list[bytes | str]:
    """Each job's packed result, or the cause of its failure."""
    results: list[bytes | str] = []
    for arguments in chunk:
        try:
            results.append(pack(work(reader, *arguments).model_dump_json().encode()))
        except KbpError:
            raise  # The set-up is at fault, not the document.
        except Exception as error:
            results.append(f"{type(error).__name__}: {error}")
    return results


def _do_remotely(token: str, pickled: bytes, work: Work, chunk: list[tuple[Any, ...]]) -> list[bytes | str]:
    if (reader := _readers.get(token)) is None:
        _readers.clear()
        reader = _readers[token] = cloudpickle.loads(pickled)
    return _do(reader, work, chunk)


class Workers:
    def __init__(self, reader: Reader, cache: Cache, progress: Progress) -> None:
        self._reader, self._cache, self._progress = reader, cache, progress
        self._token = uuid4().hex
        self._started = False
        self.failures: dict[str, str] = {}  # The cause, by passage id.

    def complete(self, task: str, work: Work, jobs: Sequence[Job]) -> None:
        """Afterwards, each job's result is in the cache, or its passage is among the failures."""
        missing = list({job.key: job for job in jobs if job.key not in self._cache}.values())
        chunks = [missing[i : i + _CHUNK] for i in range(0, len(missing), _CHUNK)]
        done = 0
        for chunk, results in zip(chunks, self._results(work, chunks), strict=True):
            pairs = list(zip(chunk, results, strict=True))
            self._cache.store((job.key, result) for job, result in pairs if isinstance(result, bytes))
            self.failures |= {job.passage_id: f"{task}: {result}" for job, result in pairs if isinstance(result, str)}
            done += len(chunk)
            self._progress(task, done, len(missing))

    def _results(self, work: Work, chunks: list[list[Job]]) -> Iterator[list[bytes | str]]:
        loads = ([job.arguments() for job in chunk] for chunk in chunks)
        with self._executor(sum(map(len, chunks))) as (executor, width):
            if executor is None:
                yield from map(partial(_do, self._reader, work), loads)
                return
            pickled = cloudpickle.dumps(self._reader)
            pending: deque[Future[list[bytes | str]]] = deque()
            try:
                for load in loads:
                    pending.append(executor.submit(_do_remotely, self._token, pickled, work, load))
                    if len(pending) > 4 * width:  # Memory stays flat, however many jobs there are.
                        yield pending.popleft().result()
                yield from (future.result() for future in pending)
            except BrokenExecutor as error:
                raise KbpError("a worker was killed, perhaps for lack of memory; run again to resume") from error

    @contextmanager
    def _executor(self, jobs: int) -> Iterator[tuple[Executor | None, int]]:
        settings = self._reader.settings
        # Other annotators hold gigabytes, or use every core themselves, so they get more workers only on request.
        light = isinstance(self._reader.annotator, CompactAnnotator) and settings.device == "cpu"
        worthwhile = light and jobs > (_CHUNK if self._started else _WORTH_STARTING)
        width = settings.workers or (min(cpu_count(), jobs // _CHUNK + 1) if worthwhile else 1)
        if jobs and settings.scheduler:
            with _cluster(settings.scheduler) as cluster:
                yield cluster
        elif jobs and width > 1:
            self._started = True
            yield get_reusable_executor(width, timeout=120, env=_ONE_THREAD, initializer=relax_collector), width
        else:
            yield None, 1


def relax_collector() -> None:
    """Records hold no cycles, and with the default thresholds the collector would keep walking over them."""
    gc.set_threshold(200_000, 50, 100)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise KbpError("--scheduler needs Dask: install kbp with its `cluster` extra") from error
    try:
        client = Client(address, set_as_default=False, timeout=15)
    except (OSError, ValueError) as error:
        raise KbpError(f"cannot reach the Dask scheduler at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False), max(2, sum(client.nthreads().values()))
