"""CoreNLP's raw output for each passage, computed once and kept, since it takes far longer than all the rest."""

import base64
import hashlib
import zlib
from functools import cached_property
from pathlib import Path

from stanza.protobuf import Document

from kbp.files import read_text, write_whole
from kbp.pipeline.annotate.corenlp_server import CoreDocument, CoreNLPServer

SETUPS = {
    "depparse": "tokenize,pos,lemma,ner,depparse,coref,kbp",
    "parse": "tokenize,pos,lemma,ner,parse,coref,kbp",
}


class Store:
    """One set-up's output, in a file for each text. A text that is not there yet goes to a server."""

    def __init__(self, folder: Path, setup: str) -> None:
        self.folder, self.setup = folder / setup, setup

    @cached_property
    def _server(self) -> CoreNLPServer:
        return CoreNLPServer(SETUPS[self.setup])

    def __getitem__(self, text: str) -> CoreDocument:
        path = self.folder / hashlib.sha256(text.encode()).hexdigest()
        if not path.exists():
            packed = zlib.compress(self._server.annotate(text).SerializeToString())
            with write_whole(path) as file:
                file.write(base64.b64encode(packed).decode())
        return Document.FromString(zlib.decompress(base64.b64decode(read_text(path))))
