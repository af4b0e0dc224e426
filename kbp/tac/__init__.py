"""The TAC KBP file formats, their validation and their scoring."""
