"""Distant supervision: training rows from a table of known facts and the sentences that seem to state them."""
