"""Running the reader's jobs in this process, in local ones or on a Dask cluster, and caching what they return."""

import pickle
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from uuid import uuid4

import cloudpickle
from loky import cpu_count

from kbp.cache import Cache, pack, shipped_versions
from kbp.errors import KbpError
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.runner.executors import cluster, local_processes
from kbp.pipeline.runner.reader import Reader
from kbp.records import Record

Progress = Callable[[str, int, int | None], None]  # A task's name, how much of it is done, and of how much.
Work = Callable[..., Record]  # Takes a Reader, and then a job's arguments.
Results = list[bytes | str]  # Each job's packed result, or the cause of its failure.

_CHUNK = 12  # Jobs sent to a worker at once.
_WORTH_STARTING = 100  # Fewer jobs than this take less time here than starting the workers does.


@dataclass(frozen=True)
class Job:
    key: bytes
    passage_id: str
    arguments: Callable[[], tuple[Any, ...]]  # Fetched only if the job has to be done.


def describe_fault(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _do(reader: Reader, work: Work, chunk: list[tuple[Any, ...]]) -> Results:
    results: Results = []
    for arguments in chunk:
        try:
            results.append(pack(work(reader, *arguments).model_dump_json().encode()))
        except Exception as error:
            _check_set_up(reader)
            results.append(describe_fault(error))
    return results


def _check_set_up(reader: Reader) -> None:
    """If a plain sentence fails too, no document is to blame."""
    try:
        reader.rehearse()
    except KbpError:
        raise
    except Exception as error:
        raise KbpError(f"the models cannot read even a plain sentence: {describe_fault(error)}") from error


@lru_cache(maxsize=1)
def _received(sent: bytes) -> Reader:
    """In a worker: the run's reader, which keeps its models loaded from one chunk to the next."""
    reader: Reader
    reader, versions, _ = cloudpickle.loads(sent)
    if reader.settings.scheduler and versions != shipped_versions():
        raise KbpError("a Dask worker has another version of kbp or of its libraries; install the same everywhere")
    return reader


def _do_remotely(sent: bytes, work: Work, chunk: list[tuple[Any, ...]]) -> Results:
    return _do(_received(sent), work, chunk)


class Workers:
    def __init__(self, reader: Reader, cache: Cache, progress: Progress) -> None:
        self._reader, self._cache, self._progress = reader, cache, progress
        self._width = 1  # Of the local processes, once they are started.
        self.failures: dict[str, str] = {}  # The cause, by passage id.

    def complete(self, task: str, work: Work, jobs: Sequence[Job]) -> None:
        """Afterwards, each job's result is in the cache, or its passage is among the failures."""
        missing = list({job.key: job for job in jobs if job.key not in self._cache}.values())
        if not missing:
            return
        chunks = [missing[i : i + _CHUNK] for i in range(0, len(missing), _CHUNK)]
        done = 0
        self._progress(task, done, len(missing))
        with closing(self._results(work, chunks)) as outcomes:
            for chunk, results in zip(chunks, outcomes, strict=True):
                pairs = list(zip(chunk, results, strict=True))
                self._cache.store((job.key, result) for job, result in pairs if isinstance(result, bytes))
                self.failures |= {job.passage_id: f"{task}: {why}" for job, why in pairs if isinstance(why, str)}
                done += len(chunk)
                self._progress(task, done, len(missing))

    def _results(self, work: Work, chunks: list[list[Job]]) -> Generator[Results, None, None]:
        loads = ([job.arguments() for job in chunk] for chunk in chunks)
        elsewhere = self._executor(sum(map(len, chunks)))
        if elsewhere is None:
            yield from (_do(self._reader, work, load) for load in loads)
            return
        pending: deque[Future[Results]] = deque()
        with elsewhere as (executor, width):
            try:
                for load in loads:
                    pending.append(executor.submit(_do_remotely, self._sent, work, load))
                    if len(pending) > 4 * width:  # Memory stays flat, however many jobs there are.
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                for future in pending:
                    future.cancel()

    def _executor(self, jobs: int) -> AbstractContextManager[tuple[Executor, int]] | None:
        settings = self._reader.settings
        if settings.scheduler:
            return cluster(settings.scheduler)
        # Other models hold gigabytes, or use every core themselves, so they get more workers only on request.
        light = isinstance(self._reader.annotator, CompactAnnotator) and not settings.model and settings.device == "cpu"
        if light and jobs >= _WORTH_STARTING:
            self._width = max(self._width, min(cpu_count(), 2 * jobs // _WORTH_STARTING))
        width = settings.workers or (self._width if jobs > _CHUNK else 1)
        return local_processes(width) if width > 1 else None

    @cached_property
    def _sent(self) -> bytes:
        """The random part keeps a worker from serving this run with the models of an earlier one."""
        try:
            sent: bytes = cloudpickle.dumps((self._reader, shipped_versions(), uuid4()))
        except (TypeError, pickle.PicklingError) as error:
            raise KbpError(
                f"the annotator or an extractor cannot be sent to workers ({error}); set workers=1"
            ) from error
        return sent
