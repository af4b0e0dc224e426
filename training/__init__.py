"""Data readers, the recipes for the shipped models, and benchmarks. Not installed."""
