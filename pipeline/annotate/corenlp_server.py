"""Finding CoreNLP's jars, and running its server for as long as we need it."""

import os
import re
import shutil
import subprocess
import weakref
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_data_path

from kbp.errors import KbpError
from kbp.resources import RESOURCES

CoreDocument = Any  # Stanza's protocol buffer for an annotated text, which has no type hints.

MAX_SENTENCE_TOKENS = 100  # Parsing takes cubic time, so CoreNLP is told to skip longer sentences.
TIMEOUT_MS = 300_000
_PARAGRAPH_BREAK = re.compile(r"\u2029|\n(?=[^\S\n]*\n)|\r(?=[ \t]*\r)")
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028]")


def corenlp_home() -> Path:
    return Path(os.environ.get("CORENLP_HOME") or user_data_path("kbp") / "corenlp").expanduser().absolute()


def find_jars() -> list[Path]:
    """CoreNLP's jars, once it is clear that they can be run."""
    home = corenlp_home()
    jars = sorted(home.glob("*.jar"))
    for pattern in ("stanford-corenlp-*[0-9].jar", "stanford-corenlp-*-models.jar"):
        if not any(jar.match(pattern) for jar in jars):
            raise KbpError(
                f"{home} lacks CoreNLP or its models. Run `kbp download corenlp`, or set CORENLP_HOME to their folder."
            )
    if not shutil.which("java"):
        raise KbpError("CoreNLP needs a Java development kit, version 11 or later, and `java` is not on the PATH.")
    return jars


class CoreNLPServer:
    """A running server. It stops on `close()`, when it is collected, or when this process ends in any way."""

    def __init__(self, annotators: str, *, threads: int = 1) -> None:
        from stanza.server import CoreNLPClient, StartServer

        classpath = os.pathsep.join(map(str, find_jars()))
        folder = TemporaryDirectory(prefix="kbp-corenlp-")
        log = Path(folder.name, "log")
        options = ["-Xmx5g", f"-Djava.io.tmpdir={folder.name}", "-cp", classpath]
        with log.open("wb") as stderr:
            process = subprocess.Popen(
                ["java", *options, str(RESOURCES / "LoopbackServer.java"), str(threads)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
            )
        self.process = process
        self.close = weakref.finalize(self, _stop, process, folder)
        self.url = next((line.strip() for line in process.stdout or () if line.startswith("http://")), None)
        if self.url is None:
            cause = log.read_text("utf-8", "replace").strip()[:500]
            self.close()
            raise KbpError(f"CoreNLP did not start; it needs a Java development kit, version 11 or later.\n{cause}")
        self._client = CoreNLPClient(StartServer.DONT_START, self.url, TIMEOUT_MS, annotators=annotators)

    def annotate(self, text: str, properties: Mapping[str, str] = {}) -> CoreDocument:
        """Annotate one passage. The models load on the first call. Offsets in the result count UTF-16 units."""
        from stanza.server import AnnotationException

        properties = {
            "ssplit.newlineIsSentenceBreak": "always",
            "parse.maxlen": str(MAX_SENTENCE_TOKENS),
            "kbp.maxlen": str(MAX_SENTENCE_TOKENS),
            "timeout": str(TIMEOUT_MS),
            **properties,
        }
        paragraphs = "\n".join(_LINE_BREAK.sub(" ", part) for part in _PARAGRAPH_BREAK.split(text))
        try:
            # Left alone, the client would send the text through any proxy that the environment names.
            return self._client.annotate(paragraphs, properties=properties, proxies={"no_proxy": "127.0.0.1"})
        except AnnotationException as error:
            if self.process.poll() is None:
                raise  # The passage is at fault, so the runner can report it and go on.
            raise KbpError("CoreNLP's server has stopped, perhaps for lack of memory; run again to resume") from error


def _stop(process: subprocess.Popen[str], folder: TemporaryDirectory[str]) -> None:
    with folder, process:
        process.kill()
