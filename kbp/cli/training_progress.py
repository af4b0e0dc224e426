"""Training's progress, on standard error: a bar for the batches, and a line for each epoch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from kbp.classifiers.training import Watcher
from kbp.models.loop import Epoch


class _Display(Watcher):
    def __init__(self, progress: Progress) -> None:
        self.progress, self.task = progress, progress.add_task("This epoch", total=None)

    def on_batch(self, done: int, total: int) -> None:
        self.progress.update(self.task, completed=done, total=total)

    def on_epoch(self, folder: Path, epoch: Epoch) -> None:
        line = f"{folder}: epoch {epoch.number + 1}, loss {epoch.loss:.3f}, dev F1 {100 * epoch.score:.1f}"
        self.progress.console.out(line, highlight=False)
        self.progress.reset(self.task)


@contextmanager
def show_progress() -> Iterator[Watcher]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        yield _Display(progress)
