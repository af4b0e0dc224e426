"""Cold-start slot filling: facts, with their evidence, from a folder of text."""

from importlib import import_module
from typing import TYPE_CHECKING

from kbp.errors import InputError, KbpError, SettingError
from kbp.settings import Settings, load_settings
from kbp.statements import Evidence, Statement

if TYPE_CHECKING:
    from kbp.api import Corpus, facts, run_from_kb

__all__ = [
    "Corpus",
    "Evidence",
    "InputError",
    "KbpError",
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
        return getattr(import_module("kbp.api"), name)
    raise AttributeError(f"module 'kbp' has no attribute {name!r}")
