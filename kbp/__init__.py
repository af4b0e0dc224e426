"""Cold-start slot filling: facts, with their evidence, from a folder of text."""
