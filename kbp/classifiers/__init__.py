"""The relation classifiers of Zhang et al. 2017, trained on files in TACRED's format."""
