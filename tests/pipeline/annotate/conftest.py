import os

import pytest

from kbp.errors import KbpError
from kbp.pipeline.annotate.corenlp_annotator import CoreNLPAnnotator
from tests.pipeline.annotate import toy_stanza


@pytest.fixture(scope="session")
def stanza_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    toy_stanza.train(folder, tmp_path_factory.mktemp("stanza-work"))
    return folder


@pytest.fixture(scope="session")
def corenlp():
    try:
        annotator = CoreNLPAnnotator()
    except KbpError as error:
        if os.environ.get("KBP_REQUIRE_CORENLP"):
            raise
        pytest.skip(str(error))
    yield annotator
    annotator.close()
