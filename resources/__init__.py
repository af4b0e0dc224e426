"""The slot table, patterns, word lists, trained weights and report template."""

from pathlib import Path

RESOURCES = Path(__file__).parent
MODELS = RESOURCES / "models"


def word_list(name: str) -> list[str]:
    """The entries of `words/NAME.txt`, which are separated by commas or lines. `#` starts a comment."""
    lines = (RESOURCES / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return [entry.strip() for line in lines for entry in line.partition("#")[0].split(",") if entry.strip()]
