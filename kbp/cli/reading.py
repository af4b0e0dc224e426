"""What the commands that read documents share: their options, their progress display and their summary."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kbp.cli.progress import ProgressBar
from kbp.settings import Settings, load_settings
from kbp.slots import SLOTS, SlotTable

if TYPE_CHECKING:
    from kbp.api import Corpus

CorpusOption = Annotated[list[Path], typer.Option("--corpus", help="A folder or a file of documents. Repeat for more.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
ConfigOption = Annotated[Path | None, typer.Option(help="A TOML file of settings, for its knowledge files.")]
KnowledgeOption = Annotated[list[Path] | None, typer.Option(help="A file that defines your own slots.")]
MOST_SHOWN = 20  # Failures and notes. run.json has them all.


def _option(name: str, type: Any, help: str, *flags: str) -> inspect.Parameter:
    panel = "The 2011 system" if name in ("inference", "min_votes", "support", "extra_corpus") else "Settings"
    if type in (int, float) and (default := Settings.model_fields[name].default):
        help += f" By default {default}."
    option = typer.Option(*flags, help=help, rich_help_panel=panel, show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[type | None, option]
    )


_OPTIONS = [
    _option("config", Path, "A TOML file of settings, which the other options override."),
    _option("cache", Path, "Where the index and finished work are kept. By default, the user's cache folder."),
    _option("min_confidence", float, "Drop answers under this confidence."),
    _option("max_passages", int, "How many passages to read for one query."),
    _option("encoding", str, "The documents' encoding. By default UTF-8."),
    _option("knowledge", list[Path], "A file of your own patterns, word lists and slots. Repeat for more."),
    _option("annotator", Literal["compact", "stanza", "corenlp"], "By default, the shipped compact one."),
    _option("stanza_dir", Path, "The folder of Stanza's models."),
    _option("model", Path, "A model from `kbp train`, in place of the shipped LSTM."),
    _option("patterns", bool, "Whether to use the patterns.", "--patterns/--no-patterns"),
    _option("lstm", bool, "Whether to use the LSTM, or the --model.", "--lstm/--no-lstm"),
    _option("inference", Literal["pooled", "sum", "single-label"], "How mentions add up. By default, pooled."),
    _option("min_votes", int, "Keep the answers that this many members of the --model propose."),
    _option("support", Literal["evidence", "closest"], "What an answer cites. By default, its strongest evidence."),
    _option("extra_corpus", list[Path], "Documents that lend evidence but are never cited. Repeat for more."),
    _option("workers", int, "How many local processes. By default, one for each core."),
    _option("scheduler", str, "The address of a Dask scheduler, whose workers then do the reading."),
    _option("device", str, "cpu or cuda."),
]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the options above, in place of its `settings` parameter."""

    @functools.wraps(command)
    def configured(**arguments: Any) -> None:
        given = {o.name: value for o in _OPTIONS if (value := arguments.pop(o.name)) not in (None, [])}
        command(**arguments, settings=load_settings(given.pop("config", None), **given))

    own = [
        p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(command).parameters.values() if p.name != "settings"
    ]
    vars(configured)["__signature__"] = inspect.Signature([*own, *_OPTIONS])
    configured.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *_OPTIONS]}
    return configured


@contextmanager
def opened(paths: list[Path], settings: Settings) -> Iterator["Corpus"]:
    """A corpus whose work shows on a terminal. If any input failed, it is listed at the end, and the status is 1."""
    from kbp.api import Corpus
    from kbp.pipeline.runner.executors import relax_collector

    relax_collector()
    with closing(ProgressBar()) as bar:
        corpus = Corpus(paths, settings=settings, progress=bar.show)
        bar.close()
        yield corpus
    if skipped := corpus.index.skipped:
        tell([f"skipped files: {', '.join(f'{count} {reason}' for reason, count in sorted(skipped.items()))}"])
    if corpus.failures:
        tell(list(map(str, corpus.failures)))
        tell([f"problems with the input: {len(corpus.failures)}; everything else was read"])
        raise typer.Exit(1)


def known_slots(knowledge: Sequence[Path] | None) -> SlotTable:
    if not knowledge:
        return SLOTS
    from kbp.knowledge import load_knowledge

    return load_knowledge(knowledge).slots


def tell(messages: list[str]) -> None:
    for message in messages[:MOST_SHOWN]:
        typer.echo(f"kbp: {message}", err=True)
    if len(messages) > MOST_SHOWN:
        typer.echo(f"kbp: and {len(messages) - MOST_SHOWN} more", err=True)
