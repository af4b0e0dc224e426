"""The recipes for the shipped models. `make models` runs them in order."""
