"""The papers' comparisons, rerun on open data."""
