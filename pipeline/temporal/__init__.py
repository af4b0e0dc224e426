"""Temporal slot filling: when a fact began and ended, as in section 3 of Surdeanu et al. (2011)."""
