"""Readers that turn each labelled set into `Labelled` texts."""
