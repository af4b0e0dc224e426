"""Cold-start slot filling: facts, with their evidence, from a folder of text."""

from importlib import import_module
from typing import TYPE_CHECKING

from kbp.errors import InputError, KbpError, SettingError
from kbp.records import Prediction, Query
from kbp.settings import Settings, load_settings
from kbp.statements import Evidence, Statement

if TYPE_CHECKING:
    from kbp.api import Corpus, facts, run_from_kb
    from kbp.graph import KnowledgeGraph
    from kbp.pipeline.annotate.analysis import Analysis, Annotator
    from kbp.pipeline.extract.extractor import Extractor
    from kbp.pipeline.runner.ask import Reply
    from kbp.pipeline.runner.run import Run

__all__ = [
    "Analysis",
    "Annotator",
    "Corpus",
    "Evidence",
    "Extractor",
    "InputError",
    "KbpError",
    "KnowledgeGraph",
    "Prediction",
    "Query",
    "Reply",
    "Run",
    "SettingError",
    "Settings",
    "Statement",
    "facts",
    "load_settings",
    "run_from_kb",
]


def __getattr__(name: str) -> object:
    """The API loads the model libraries, which `kbp --help` and `kbp score` must not wait for."""
    if name in __all__:
        return getattr(import_module("kbp.pipeline.annotate.analysis" if name == "Analysis" else "kbp.api"), name)
    raise AttributeError(f"module 'kbp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
