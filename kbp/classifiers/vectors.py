"""The reader of word vectors in GloVe's text format."""

from collections.abc import Container
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kbp.errors import InputError


def read_vectors(path: Path, wanted: Container[str]) -> dict[str, NDArray[np.float32]]:
    """The vectors of the wanted words. The file is streamed, since GloVe's run to gigabytes."""
    vectors, size, number = {}, 0, 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                word, _, rest = line.rstrip().partition(" ")
                if number == 1 and word.isdigit() and rest.isdigit():  # The header of word2vec and fastText.
                    continue
                size = size or len(rest.split())
                if word not in wanted or word in vectors:
                    continue
                values = rest.split()
                if len(values) > size and not values[0][-1].isdigit():  # A word with spaces, as GloVe's ". . ." is.
                    continue
                vectors[word] = np.array(values, dtype=np.float32)
                if len(values) != max(size, 1) or not np.isfinite(vectors[word]).all():
                    raise InputError(path, f"expected a word and {size or 'its'} finite numbers", number)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(path, "not UTF-8 text; give the vectors unpacked, in GloVe's text format") from error
    except ValueError as error:
        raise InputError(path, f"expected a word and its numbers: {error}", number) from error
    if not vectors:
        raise InputError(path, "holds no word of the training data; each line is a word and numbers, parted by spaces")
    return vectors
