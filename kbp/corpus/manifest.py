"""The record of which files an index holds, and in what state they were."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from kbp.corpus.reading import Outcome
from kbp.corpus.walk import Source
from kbp.files import write_whole


@dataclass
class IndexedFile(Outcome):
    stamp: str = ""
    passage_ids: list[str] = field(default_factory=list)
    keys: list[int] = field(default_factory=list)

    def is_current(self, source: Source) -> bool:
        return self.stamp == stamp(source) and not self.retry


Manifest = dict[str, IndexedFile]  # By absolute path.


def stamp(source: Source) -> str:
    """Changes with any edit. Programs can set the modification time back, but not the change time."""
    status = source.status
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} {source.named}"


def let_clock_tick(sources: Iterable[Source]) -> None:
    """Wait until a further edit to any of these files would get a new stamp."""
    newest = max((source.status.st_ctime for source in sources), default=0.0)
    tick = 2.0 if newest.is_integer() else 0.02
    time.sleep(min(tick, max(0.0, newest + tick - time.time())))


def load(path: Path) -> Manifest | None:
    try:
        return {name: IndexedFile(**fields) for name, fields in json.loads(path.read_bytes()).items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return None


def save(path: Path, manifest: Manifest) -> None:
    with write_whole(path) as file:
        file.write(json.dumps(manifest, default=vars, separators=(",", ":")))
