"""The slot table, patterns, word lists, trained weights and report template."""

from pathlib import Path

RESOURCES = Path(__file__).parent
