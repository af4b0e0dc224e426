"""Showing long work on a terminal."""

import sys

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn


class ProgressBar:
    """One task at a time, on standard error. A finished task leaves no trace, and the terminal free for results."""

    def __init__(self) -> None:
        self._task: str | None = None
        self._display = Progress(
            "{task.description}",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            "left",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )

    def show(self, task: str, done: int, total: int | None) -> None:
        if not sys.stderr.isatty():
            return
        if task != self._task:
            self.close()
            self._task = task
            self._display.add_task(task, total=total)
            self._display.start()
        self._display.update(self._display.task_ids[0], completed=done)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._task:
            self._task = None
            self._display.stop()
            self._display.remove_task(self._display.task_ids[0])
